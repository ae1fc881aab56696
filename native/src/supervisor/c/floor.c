// mq-deadline holds class IDLE for 10 s at a time while others keep the disk busy. So four ticks
// of being held up earn one tick in the usual class: a fifth of the time, when nothing else moves.
// That is paid in runs, and only once the held request has gone, since a request keeps its class.
#include "supervisor.h"

enum {
  PRICE = 4,
  SHORTEST_RUN = PRICE * 1000 / TICK_MILLIS,
  LONGEST_RUN = PRICE * 3000 / TICK_MILLIS,
};

bool floor_tick(struct floor *floor, bool held) {
  if (held) {
    floor->credit += floor->credit < LONGEST_RUN;
  } else if (floor->lifted) {
    floor->credit -= PRICE;
  }
  floor->lifted = floor->credit >= (floor->lifted ? PRICE : SHORTEST_RUN);
  return floor->lifted;
}
