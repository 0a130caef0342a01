# A session with types.hlsl. The comments are what FileCheck expects of its output.
break types.hlsl:13 if by == 2
run
backtrace
# CHECK: #0 bump (x=3, by=2) at {{.*}}types.hlsl:13
# CHECK-NEXT: #1 {{.*}}main{{.*}} (lane=0) at {{.*}}types.hlsl:23
up
print i
print calls
# CHECK: = 2
# CHECK-NEXT: = 5
delete
break types.hlsl:26 if lane == 1
continue
print tile
# CHECK: = {10, 11}
next
# CHECK-NEXT: 30 float unused
next
# CHECK-NEXT: 31 results[0]
info locals
# CHECK-DAG: limit = 3
# CHECK-DAG: mode = Smooth
# CHECK-DAG: light = {<Base> = {id = 7}, color = {x = 1, y = 2, z = 3}, low = 5, high = -2}
# CHECK-DAG: pair = {first = 0, second = 3}
# CHECK-DAG: grid = {{[{][{]}}1, 2, 3}, {4, 5, 1}}
# CHECK-DAG: unused = 2
whatis light.color
whatis pair
whatis limit
# CHECK: type = Color
# CHECK-NEXT: type = Pair<int>
# CHECK-NEXT: type = const int
delete
break types.hlsl:33 if lane == 1
break types.hlsl:38
break types.hlsl:43 if lane == 1
continue
print limit
# CHECK: = 50
continue
print side
print limit
# CHECK: = 7
# CHECK-NEXT: = 3
continue
print step
print turn
# CHECK: = 2
# CHECK-NEXT: = {{[{][{]}}1, 2}, {3, 4}}
print never
# CHECK: No symbol "never" in current context.
