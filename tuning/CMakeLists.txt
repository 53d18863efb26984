# All but the command's runs and the layer's hooks. It uses no floats, on which a host may trap.
add_library(hone_tuning STATIC choice.c file.c guards.c judgement.c observation.c pairs.c record.c
                               subject.c update.c)
target_link_libraries(hone_tuning PUBLIC hone_settings)
