// An invocation that is discarded reads nothing more.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 2) uniform Sizes { uint width, height; } u;
layout(binding = 1) buffer Out { uint seen; };
layout(location = 0) flat in uint key;
layout(location = 0) out uint color;

// case: a discard
// words: 0.2+0!
void main() { seen = key / u.width; if (key == 7u) discard; color = key / u.height; }

// case: a demotion, after which a driver may stop
// words: 0.2+0!
void main() { seen = key / u.width; demote; color = key / u.height; }

// case: a discard at the start is a gate
// guard: 0.2+4=5
// expect: OpUDiv * %uint_5
void main() { if (key == 7u) discard; color = key / u.height; }

// case: a pixel's position is converted in the same way whatever is folded
// words: 0.2+0!
void main() { color = uint(gl_FragCoord.x) / u.width; }
