target_sources(hone_command PRIVATE ab.c bisect.c doctor.c install.c opt.c passes.c report.c run.c
               tune.c)
