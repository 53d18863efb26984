# The page is made while configuring, with its style and script inside, as an array of bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             page/plot.js page/report.css page/report.html page/report.js)
file(READ page/report.css style)
file(READ page/report.js script)
file(READ page/plot.js plot)
file(READ page/report.html page)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
file(CONFIGURE OUTPUT report_page.h CONTENT "static const unsigned char report_page[] = {${bytes}0};\n")

target_include_directories(hone_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(hone_cli PRIVATE
  checks.c conclusion.c frames.c gpu_time.c html.c journal.c json.c members.c names.c present.c
  profile.c read_rows.c read_runs.c reader.c report.c rows.c series.c skip_list.c text.c turns.c)
