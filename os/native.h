/* The types and constants in which the systems differ. */
#ifndef HONE_OS_NATIVE_H
#define HONE_OS_NATIVE_H

#ifdef _WIN32
/* One pointer that starts as NULL, so <windows.h> and its macros stay out of sight. */
typedef void *OsNativeMutex;
#define OS_NATIVE_MUTEX_INIT 0

#define OS_SEPARATORS "/\\"
#define OS_VARIABLE_SIGNS "$%"
#define OS_MAX_VARIABLE_LENGTH 32700
#define OS_VULKAN_LOADER "vulkan-1.dll"
#define OS_LAYER_LIBRARY "VkLayer_hone.dll"
#else
#include <pthread.h>

typedef pthread_mutex_t OsNativeMutex;
#define OS_NATIVE_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER

#define OS_SEPARATORS "/"             /* between a path's parts */
#define OS_VARIABLE_SIGNS "$"         /* what a shell's variable starts with */
#define OS_MAX_VARIABLE_LENGTH 131000 /* leaves room for the name */
#define OS_VULKAN_LOADER "libvulkan.so.1"
#define OS_LAYER_LIBRARY "libVkLayer_hone.so"
#endif

#endif
