target_sources(hone_cli PRIVATE caches.c databases.c launch.c output.c probe.c)
