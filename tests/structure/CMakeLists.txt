# One line of object files for each thing that is linked.
set(shared hone_os hone_settings hone_tuning)
set(layer hone_layer VkLayer_hone ${shared})
set(command hone_command hone_cli hone_toolkit hone_os_process ${shared})
set(optimizer hone_checked)
set(lines "")
foreach(product optimizer layer command)
  list(TRANSFORM ${product} REPLACE ".+" "$<JOIN:$<TARGET_OBJECTS:\\0>,\t>")
  list(JOIN ${product} "\t" line)
  string(APPEND lines "${line}\n")
endforeach()
file(GENERATE OUTPUT objects.tsv CONTENT "${lines}")

hone_add_shell_test(structure.order order.sh BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
                    OBJECTS=${CMAKE_CURRENT_BINARY_DIR}/objects.tsv)
