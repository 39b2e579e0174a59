package main

import _ "time/tzdata" // for the time zones in gates' expressions, as Windows has none that Go reads
