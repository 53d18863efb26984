/* Preloaded ahead of Mesa's stand-in for AMD's kernel driver, to say how many command buffers a
 * submission may have. With the stand-in's own answer, RADV 26 never finishes submitting a frame.
 */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>

typedef struct AmdgpuInfo {
    uint32_t *answers;
    uint32_t answer_size, question, details[4];
} AmdgpuInfo;

#define AMDGPU_INFO _IOW('d', 0x45, AmdgpuInfo)

enum {
    MAX_IBS_QUESTION = 0x22,
    MAX_IBS = 192
};

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    AmdgpuInfo *info = va_arg(rest, AmdgpuInfo *);
    va_end(rest);
    if (request == AMDGPU_INFO && info->question == MAX_IBS_QUESTION) {
        for (uint32_t i = 0; i < info->answer_size / sizeof *info->answers; i++)
            info->answers[i] = MAX_IBS;
        return 0;
    }
    int (*next)(int, unsigned long, ...);
    *(void **)&next = dlsym(RTLD_NEXT, "ioctl");
    return next(file, request, info);
}
