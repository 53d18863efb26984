#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT uint payload;

// case: the incoming payload is an output
uint sky = 5u;
payload = sky << 1; // stores: 10
