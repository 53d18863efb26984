target_sources(hone_cli PRIVATE background.c caches.c databases.c launch.c output.c probe.c)
