target_sources(hone_cli PRIVATE caches.c databases.c launch.c manifests.c output.c probe.c)
