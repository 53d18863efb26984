// Folds whose bits change with the rounding mode, a fused product, or the x87's wider numbers.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results {
    float singles[4];
    double doubles[6];
};

void main() {
    float tenth = 0.1, three = 3.0;
    double near_one = 1.0000000009313226lf, third = 0.3333333333333333lf, one = 1.0lf;
    uint large = 16777217u;
    singles[0] = tenth * tenth + three;
    singles[1] = float(large);
    singles[2] = roundEven(three - 0.5);
    singles[3] = tenth / three;
    doubles[0] = mix(near_one, -near_one * third, near_one - third);
    doubles[1] = mod(near_one * 1000.0lf, third);
    doubles[2] = fma(near_one, near_one, -one);
    doubles[3] = one + 1.1102230246251568e-16lf;
    doubles[4] = one / double(three);
    doubles[5] = 4.5lf / double(three);
}
