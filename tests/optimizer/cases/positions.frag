#version 450
// keeps-positions
layout(location = 0) in float distance_;
layout(location = 0) out float color;

// case: a depth is a position
// expect: OpStore %z *
void main() { float z = distance_ * 0.9; gl_FragDepth = z * 0.7; }

// case: a color is not
// absent: OpVariable * Function
void main() { float z = distance_ * 0.9; color = z * 0.7; }
