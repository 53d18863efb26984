target_sources(hone PRIVATE function.c inlining.c loops.c module.c)
