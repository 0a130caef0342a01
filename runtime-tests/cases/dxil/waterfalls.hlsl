// The work before a way out of a loop belongs to the turn that reaches it.
//! flags -T cs_6_0
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> Key : register(t0); //! t0 uint 2 0 2 1 0 1 2 2
groupshared uint tickets;

uint takeTicket() { return tickets++; }
void resetTickets() {
  tickets = 0;
  GroupMemoryBarrierWithGroupSync();
}

//! case a handle made from a wave result
Buffer<uint> Tables[3] : register(t1);
//! t1 r32u uint 10
//! t2 r32u uint 20
//! t3 r32u uint 30
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint key = Key[lane], found;
  while (true) {
    uint first = WaveReadLaneFirst(key);
    if (first == key) {
      found = Tables[first][0];
      break;
    }
  }
  Out[lane] = found; //! expect u0 uint 30 10 30 20 10 20 30 30
}

//! case a handle made from the loop's counter, with no wave op
Buffer<uint> Tables[3] : register(t1);
//! t1 r32u uint 10
//! t2 r32u uint 20
//! t3 r32u uint 30
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  [loop] for (uint table = 0; table < 3; ++table) {
    Buffer<uint> current = Tables[table];
    if (table == Key[lane]) {
      Out[lane] = current[0]; //! expect u0 uint 30 10 30 20 10 20 30 30
      return;
    }
  }
}

//! case only the condition is a wave op
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  while (true)
    if (WaveIsFirstLane()) {
      Out[lane] = takeTicket(); //! expect u0 uint 0 1 2 3 4 5 6 7
      break;
    }
}

//! case the wave op runs in the turn before
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  for (uint leader = 7;; leader = WaveActiveMax(lane))
    if (leader == lane) {
      Out[lane] = takeTicket(); //! expect u0 uint 7 6 5 4 3 2 1 0
      return;
    }
}

//! case the wave op runs before the loop
// On the CPU, lanes keep step only at wave ops and barriers, and this loop has neither.
//! except cpu
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  uint rank = 7 - WavePrefixCountBits(true);
  [loop] for (uint turn = 0; turn < 8; ++turn)
    if (turn == rank) {
      tickets = lane;
      break;
    }
  GroupMemoryBarrierWithGroupSync();
  Out[lane] = tickets; //! expect u0 uint 0*8
}

//! case a lock is released in the turn that took it
groupshared uint lock;
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  lock = 0;
  resetTickets();
  [loop] for (uint attempt = 0; attempt < 20; ++attempt) {
    uint holder;
    InterlockedCompareExchange(lock, 0, 1, holder);
    if (holder == 0) {
      takeTicket();
      InterlockedExchange(lock, 0, holder);
      break;
    }
  }
  GroupMemoryBarrierWithGroupSync();
  Out[lane] = tickets; //! expect u0 uint 8*8
}

//! case the work branches, and has two ways out
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  uint ticket = 0;
  while (true)
    if (WaveIsFirstLane()) {
      [branch] if (Key[lane] == 2) {
        Out[lane] = 100 + takeTicket();
        return;
      }
      switch (Key[lane]) {
      case 0: ticket = takeTicket(); break;
      default: ticket = 50 + takeTicket();
      }
      break;
    }
  Out[lane] = ticket + 10 * WaveActiveCountBits(true); //! expect u0 uint 100 41 102 93 44 95 106 107
}

//! case a return from a plain loop within the waterfall
uint search(uint lane) {
  while (true) {
    uint first = WaveReadLaneFirst(lane);
    [loop] for (uint j = 0; j < 8; ++j)
      if (j == lane && j == first)
        return takeTicket();
  }
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  Out[lane] = search(lane); //! expect u0 uint 0 1 2 3 4 5 6 7
}

//! case an inner loop that never leads back to the outer one
uint count(uint lane) {
  while (true)
    if (WaveReadLaneFirst(Key[lane]) == Key[lane])
      [loop] for (uint j = 0;; ++j)
        if (j == lane / 4)
          return WaveActiveCountBits(true);
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  Out[lane] = count(lane); //! expect u0 uint 2 1 2 1 1 1 2 2
}

//! case work between an inner loop and the break
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  while (true) {
    if (!WaveIsFirstLane())
      continue;
    [loop] for (uint j = 0; j < Key[lane]; ++j)
      takeTicket();
    Out[lane] = tickets; //! expect u0 uint 2 2 4 5 5 6 8 10
    break;
  }
}

//! case values that are carried out keep their turn's result
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint sum, left;
  while (true) {
    left = WaveActiveCountBits(true);
    if (WaveReadLaneFirst(Key[lane]) == Key[lane]) {
      sum = left * 3 + lane;
      break;
    }
  }
  Out[lane] = sum * 100 + left * 10 + WaveActiveCountBits(true);
  //! expect u0 uint 2488 1348 2688 928 1648 1128 3088 3188
}

//! case a break with no work before it needs no guard
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint turns = 0;
  while (WaveReadLaneFirst(Key[lane]) != Key[lane])
    ++turns;
  Out[lane] = turns; //! expect u0 uint 0 1 0 2 1 2 0 0
} //! lacks dxil dx.break.cond

//! case several returns from one waterfall
uint pick(uint lane) {
  while (true)
    if (WaveIsFirstLane()) {
      uint ticket = takeTicket();
      if (Key[lane] == 0)
        return ticket;
      if (Key[lane] == 1)
        return 50;
    } else if (lane == 7) {
      return 90;
    }
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  resetTickets();
  if (Key[lane] == 2 && lane != 7)
    return;
  Out[lane] = pick(lane) * 10 + WaveActiveCountBits(true); //! expect u0 uint _ 5 _ 505 25 505 _ 905
}

//! case lanes that break meet again, though others return from two loops deep
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint together = 0;
  [loop] for (uint round = 0; round < 2; ++round) {
    [loop] for (uint turn = 0; turn < 8; ++turn) {
      if (turn == lane && Key[lane] == round) {
        Out[lane] = together;
        return;
      }
      if (turn == lane)
        break;
    }
    together = together * 10 + WaveActiveCountBits(true);
  }
  Out[lane] = together; //! expect u0 uint 64 0 64 6 0 6 64 64
}
