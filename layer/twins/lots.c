#include "layer/twins/lots.h"

#include "layer/base/hash.h"

Side lots_draw(Lots *lots, uint64_t context) {
    size_t place = context % LOT_PLACES;
    if (lots->places[place].is_owed) {
        lots->places[place].is_owed = false;
        return lots->places[place].side;
    }
    lots->state++;
    Side side = hash_bytes(&lots->state, sizeof lots->state, 0) % SIDE_COUNT;
    lots->places[place].is_owed = true;
    lots->places[place].side = side == SIDE_A ? SIDE_B : SIDE_A;
    return side;
}
