# A text trace with seven subsystems whose right strategies are known, under meaningless names.
#   -v seed=N -v scale=N   sizes, counts and names follow from these
#   -v answers=FILE        gets "NAME ROLE" lines
#   -v fault=F             escape: three per-level blocks outlive their level
#                          thread: three churned blocks are freed by another thread
#                          leak: the load-once data goes on growing
#   -v sites=1             the faulty blocks come from a call site of their own
function between(low, high) { return low + int(rand() * (high - low + 1)) }
function request(op, role, size, key, site) {
  print op, ++id, size, 1, name[role], sites ? (site ? site : role "_site") : "", key
  return id
}
function release(block, thread) { print "free", block, "", thread ? thread : 1, "", "", "" }
function mark(op) { print op, "", "", "", "", "", "" }

function play_frame(    i, place, count) {
  for (i = 0; i < 150 * scale; i++) {
    place = between(1, 1000 * scale)
    if (place in churned) release(churned[place])
    churned[place] = request("alloc", "churn", churn_size)
  }
  count = between(100, 200) * scale
  for (i = 0; i < count; i++) scratch[i] = request("alloc", "frame", between(8, 400))
  for (i = 0; i < 10 * scale; i++) {
    place = between(1, 300)
    if (place in irregular) release(irregular[place])
    irregular[place] = request("alloc", "irregular", int(exp(2 + rand() * 7)))
  }
  for (i = 0; i < count; i++) release(scratch[i])
  place = int(rand() * rand() * 12)
  if (rand() < 0.2) release(request("resource", "resources", 30000 + place * 3000, "map" place))
  if (fault == "leak") for (i = 0; i < 20 * scale; i++) request("alloc", "once", between(16, 200))
  mark("frame")
}

function play_level(level,    i, count) {
  mark("level")
  count = between(4000, 6000) * scale
  for (i = 0; i < count; i++) loaded[i] = request("alloc", "level", between(16, 200))
  if (fault == "escape" && level <= 3) request("alloc", "level", 48, "", "faulty_site")
  if (fault == "thread" && level <= 3) release(request("alloc", "churn", churn_size, "", "faulty_site"), 2)
  for (i = 0; i < 30; i++) play_frame()
  for (i = 0; i < count; i++) release(loaded[i])
}

BEGIN {
  srand(seed)
  OFS = ","
  for (left = split("churn once level frame strings resources irregular", roles, " "); left > 0; left--) {
    name[roles[left]] = sprintf("%c%d%d", between(97, 122), between(10, 99), left)
    printf "%s %s\n", name[roles[left]], roles[left] >answers
  }
  churn_size = 8 * between(3, 30)
  print "op,id,size,thread,subsystem,site,key"
  for (i = 0; i < 20000 * scale; i++) request("alloc", "once", between(9, 60))
  for (i = 0; i < 20000 * scale; i++) {
    word = between(1, 200)
    request("string", "strings", 20 + word % 40, "word" word)
  }
  for (level = 1; level <= 8; level++) play_level(level)
}
