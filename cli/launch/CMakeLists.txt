target_sources(hone_cli PRIVATE caches.c launch.c output.c probe.c)
