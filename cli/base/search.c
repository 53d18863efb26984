#include "cli/base/search.h"

static void remove_first(bool *removed, size_t count, size_t open) {
    for (size_t i = 0; i < open; i++)
        removed[i] = i < count;
}

/* Suspects from `open` on are settled. Removing all before it as well is known to be enough, so
 * the shortest run of them that is enough ends in a culprit. */
void search_culprits(size_t count, bool *removed, SearchCheck *passes, void *context) {
    for (size_t open = count; open > 0;) {
        size_t too_few = 0, enough = open;
        while (enough - too_few > 1) {
            size_t middle = (too_few + enough) / 2;
            remove_first(removed, middle, open);
            if (passes(removed, context))
                enough = middle;
            else
                too_few = middle;
        }
        remove_first(removed, 0, open);
        open = enough - 1;
        removed[open] = true;
        if (open > 0 && passes(removed, context))
            return;
    }
}
