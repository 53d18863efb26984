# vkconfig 3 must prefer the implicit manifest: given the explicit one, the loader ignores
# HONE_ENABLE. Only that one may have functions that precede an instance, and in all else the two are
# alike. Run with -DMANIFEST=the implicit one.
string(REPLACE implicit_layer.d explicit_layer.d twin ${MANIFEST})
file(READ ${MANIFEST} implicit)
file(READ ${twin} explicit)

string(JSON implicit_version GET "${implicit}" layer api_version)
string(JSON explicit_version GET "${explicit}" layer api_version)
if(NOT implicit_version VERSION_GREATER explicit_version)
  message(FATAL_ERROR "API versions: ${implicit_version} implicit, ${explicit_version} explicit")
endif()

string(REPLACE ${explicit_version} ${implicit_version} explicit "${explicit}")
string(REGEX REPLACE " *\"pre_instance_functions\"[^\n]*\n" "" implicit "${implicit}")
if(NOT implicit STREQUAL explicit)
  message(FATAL_ERROR "The manifests differ in more than their API version")
endif()
