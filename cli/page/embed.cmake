# Puts the style and the script into the page, and the page into the C header OUTPUT.
file(READ ${CMAKE_CURRENT_LIST_DIR}/report.css style)
file(READ ${CMAKE_CURRENT_LIST_DIR}/report.js script)
file(READ ${CMAKE_CURRENT_LIST_DIR}/report.html page)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "static const unsigned char report_page[] = {\n${bytes}0};\n")
