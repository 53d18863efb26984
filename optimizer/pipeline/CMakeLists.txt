target_sources(hone PRIVATE function.c inlining.c module.c)
