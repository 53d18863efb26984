#include "os/windows/win32.h"

BOOL WINAPI DllMain(HINSTANCE library, DWORD event, void *unused);

/* The loader unloads a layer with its instance, whatever threads are still inside it. */
BOOL WINAPI DllMain(HINSTANCE library, DWORD event, void *unused) {
    (void)unused;
    HMODULE pinned;
    return event != DLL_PROCESS_ATTACH ||
           GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN |
                                  GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              (const wchar_t *)library, &pinned);
}
