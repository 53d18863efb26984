add_executable(compatibility-program program.c)
target_link_libraries(compatibility-program PRIVATE hone_gpu)

hone_add_shell_test(compatibility.releases promises.sh ON_DEVICE
                    PROGRAM=$<TARGET_FILE:compatibility-program>)
