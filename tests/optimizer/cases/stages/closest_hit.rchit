#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT uint payload;
layout(location = 1) callableDataEXT uint data;

// case: a callable reads and writes its data
uint start = 2u;
data = start * start; // stores: 4
executeCallableEXT(0u, 1);
payload = data;       // stores: Load(%data)
