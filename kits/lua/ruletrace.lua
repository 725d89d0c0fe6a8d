--- The ruletrace engine kit for Lua 5.1 to 5.4 and LuaJIT: makes a program speak the protocol.
--
-- A rule is one function, called once for each scenario. It gives an outcome for each step:
--
--     local function duel(given, play)
--       local hp = given.hp
--       for step in play:steps() do
--         hp = hp - play:roll("damage", 1, 6)
--         play:outcome({ hp = hp })
--         if hp <= 0 then return end -- the game is over
--       end
--     end
--
--     ruletrace.serve("my-game", { duel = duel }, { version = "0.1.0" })
--
-- A rule may also return its last outcome, or its only one.
--
-- A table is a list if its keys are 1 to n, and a map if they are text. An empty one is a list,
-- unless it came as a map, is a whole outcome or state, or is marked by `ruletrace.map`.

local ruletrace = {}

local floor, concat, format = math.floor, table.concat, string.format
local pairs = pairs -- which a host may replace with a slower one
-- luacheck: push ignore 143
local math_type, to_integer = math.type, math.tointeger or floor -- Lua 5.3 and later have integers
local unsigned_less = math.ult
-- luacheck: pop

local MAX_SPAN, MAX_DRAWS, MAX_DEPTH, N_OF_A_CHOICE = 2 ^ 53, 2000000, 64, 2 ^ 32 - 1
local IS_LUAJIT = rawget(_G, "jit") ~= nil -- whose order of texts and whose numbers know no locale
local BOT_SEED_MASK = 0x626f74 -- "bot"

local play_in_hand

local function a_bot_runs()
  return play_in_hand and play_in_hand._bot
end

local function fail(message, ...)
  error(format(message, ...), 0)
end

---- Values ----

local Map, Rejection = {}, {}
local Integer = {
  __tostring = function(self) return self.digits end,
  __eq = function(a, b) return a.digits == b.digits end,
}

--- JSON's null, which a table can hold.
ruletrace.null = setmetatable({}, { __tostring = function() return "null" end })

--- Marks a table as a map, so that it is one even when it is empty.
function ruletrace.map(fields)
  return setmetatable(fields or {}, Map)
end

local function fits_64_bits(digits)
  local sign, size = digits:match("^(-?)(%d+)$")
  local limit = sign == "" and "9223372036854775807" or "9223372036854775808"
  return size ~= nil and (#size < #limit or #size == #limit and size <= limit)
end

--- The 64-bit integer with these digits. Where a number cannot hold it, as from 2^53 on in Lua 5.1,
-- it is an object that can be passed on, tested with == and given to tostring.
function ruletrace.integer(digits)
  if not fits_64_bits(digits) then fail("%s is no integer of 64 bits", digits) end
  local number = tonumber(digits)
  if math_type then return number == -2 ^ 63 and to_integer(-2 ^ 63) or number end
  return math.abs(number) < MAX_SPAN and number or setmetatable({ digits = digits }, Integer)
end

--- Refuses the step in hand, as for an illegal move. That is an ordinary result. It never returns,
-- and the step stays refused even if the game catches the error. A bot may catch it.
function ruletrace.reject(reason)
  local rejection = setmetatable({ reason = tostring(reason) }, Rejection)
  if play_in_hand and not a_bot_runs() then
    play_in_hand._rejection = play_in_hand._rejection or rejection
  end
  error(rejection)
end

-- Lua's own `<` follows the locale.
local function text_precedes(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = a:byte(i), b:byte(i)
    if x ~= y then return x < y end
  end
  return #a < #b
end

-- The sorted keys of a map, or nil for a list.
local function keys_of(value)
  local keys, count = {}, 0
  for key in pairs(value) do
    count = count + 1
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  if #keys == count and (count > 0 or getmetatable(value) == Map) then
    table.sort(keys, not IS_LUAJIT and text_precedes or nil)
    return keys
  end
  for i = 1, count do
    if value[i] == nil then fail("a table is neither a list nor a map with text keys") end
  end
end

-- The kinds of value, in the order that the protocol gives to options.
local NULL, BOOLEAN, NUMBER, TEXT, LIST, MAP = 1, 2, 3, 4, 5, 6
local KINDS = { boolean = BOOLEAN, number = NUMBER, string = TEXT }

local function kind_of(value)
  if value == ruletrace.null then return NULL end
  if getmetatable(value) == Integer then return NUMBER end
  if type(value) ~= "table" then
    return KINDS[type(value)] or fail("a %s is not JSON", type(value))
  end
  local keys = keys_of(value)
  return keys and MAP or LIST, keys
end

local function number_precedes(a, b)
  if type(a) == "number" and type(b) == "number" then return a < b end
  local x, y = tonumber(a) or tonumber(a.digits), tonumber(b) or tonumber(b.digits)
  if x ~= y then return x < y end
  if type(a) ~= type(b) then return type(b) == "number" end -- only 2^63 ties, and it is greater
  return a ~= b and (a.digits < b.digits) == (x > 0)
end

local function precedes(a, b)
  local kind, a_keys = kind_of(a)
  local b_kind, b_keys = kind_of(b)
  if kind ~= b_kind or kind == NULL then return kind < b_kind end
  if kind == BOOLEAN then return b and not a end
  if kind == NUMBER then return number_precedes(a, b) end
  if kind == TEXT then return text_precedes(a, b) end
  local a_count, b_count = #(a_keys or a), #(b_keys or b)
  for i = 1, math.min(a_count, b_count) do
    local key = a_keys and a_keys[i] or i
    if a_keys and key ~= b_keys[i] then return text_precedes(key, b_keys[i]) end
    if precedes(a[key], b[key]) then return true end
    if precedes(b[key], a[key]) then return false end
  end
  return a_count < b_count
end

-- Whether an option is, as JSON, this value of the request. It stops at a difference.
local function equals(option, value)
  if option == value then return true end
  if type(option) ~= "table" or type(value) ~= "table" then return false end
  for key, item in pairs(value) do
    if not equals(option[key], item) then return false end
  end
  return not precedes(option, value) and not precedes(value, option)
end

-- The first option that equals `value`, alone; or all of them if none does.
local function narrow(options, value)
  for _, option in ipairs(options) do
    if equals(option, value) then return { option } end
  end
  return options
end

---- Writing JSON ----

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
for byte = 0, 31 do ESCAPES[string.char(byte)] = format("\\u%04x", byte) end

local function quote(text)
  return '"' .. text:gsub('[%c"\\]', ESCAPES) .. '"'
end

local UTF8_FORMS = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

-- Text in which whatever is not UTF-8 has become "?".
local function mend(text)
  return (text:gsub("[\128-\255][\128-\191]*", function(bytes)
    for _, form in ipairs(UTF8_FORMS) do
      if bytes:match(form) == bytes then return bytes end
    end
    return "?"
  end))
end

local function write_number(number)
  if math_type and math_type(number) == "integer" then return format("%d", number) end
  local size = math.abs(number)
  if number ~= number or size == math.huge then fail("%s is not JSON", tostring(number)) end
  if size >= MAX_SPAN and number >= -2 ^ 63 and number < 2 ^ 63 then
    fail("%.0f is past 2^53 and may have been rounded", number)
  end
  if size == 0 then return "0" end
  local text = format("%.17g", number)
  if IS_LUAJIT or text:find(".", 1, true) then return text end
  return (text:gsub("[^%de+-]+", ".")) -- in any locale
end

-- Keys and labels come again in every step, so short texts are kept as they are written.
local LONGEST_KEPT_TEXT, MOST_KEPT_TEXTS = 64, 4096 -- about a megabyte
local written, written_count = {}, 0

local function write_text(text)
  if written[text] then return written[text] end
  if mend(text) ~= text then fail("the text %s is not UTF-8", quote(text)) end
  if #text > LONGEST_KEPT_TEXT then return quote(text) end
  written_count = (written_count + 1) % MOST_KEPT_TEXTS
  if written_count == 0 then written = {} end
  written[text] = quote(text)
  return written[text]
end

-- Values that are equal as JSON have the same text.
local function write(value, depth)
  depth = depth or 0
  if depth > MAX_DEPTH then fail("a value is nested more than %d deep", MAX_DEPTH) end
  if type(value) == "number" then return write_number(value) end
  if type(value) == "string" then return write_text(value) end
  local kind, keys = kind_of(value)
  if kind < LIST then return tostring(value) end
  if keys then
    for i = 1, #keys do keys[i] = write_text(keys[i]) .. ":" .. write(value[keys[i]], depth + 1) end
    return "{" .. concat(keys, ",") .. "}"
  end
  local items = {}
  for i, item in ipairs(value) do items[i] = write(item, depth + 1) end
  return "[" .. concat(items, ",") .. "]"
end

-- A field whose items are written already.
local function write_list(key, texts)
  return '"' .. key .. '":[' .. concat(texts, ",") .. "]"
end

local function write_map(value, what)
  local text = write(value)
  if text == "[]" then return "{}" end
  if text:sub(1, 1) ~= "{" then fail("%s is a table with text keys, not %s", what, text) end
  return text
end

---- Reading a request. ruletrace wrote it, so it is well formed, and escapes only ASCII. ----

local UNESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = ruletrace.null }

local function read_text(line, at)
  local parts = {}
  while true do
    local stop = line:find('["\\]', at)
    parts[#parts + 1] = line:sub(at, stop - 1)
    if line:sub(stop, stop) == '"' then return concat(parts), stop + 1 end
    local escape = line:sub(stop + 1, stop + 1)
    at = stop + (escape == "u" and 6 or 2)
    parts[#parts + 1] = escape == "u" and string.char(tonumber(line:sub(stop + 2, at - 1), 16))
      or UNESCAPES[escape] or escape
  end
end

-- `tonumber` may want the locale's decimal point, so 1.25 is read as 125e-2.
local function read_number(word)
  if fits_64_bits(word) then return ruletrace.integer(word) end
  local units, decimals, exponent = word:match("^(-?%d+)%.?(%d*)[eE]?(.*)$")
  return tonumber(format("%s%se%d", units, decimals, (tonumber(exponent) or 0) - #decimals))
end

-- Returns the next value and the place after it. At the end of a list or map, the value is nil.
local function read(line, at)
  local start, mark, after = line:match("^[%s,:]*()(.)()", at)
  if mark == '"' then return read_text(line, after) end
  if mark == "]" or mark == "}" then return nil, after end
  if mark == "[" or mark == "{" then
    local result = mark == "{" and ruletrace.map() or {}
    while true do
      local item
      item, after = read(line, after)
      if item == nil then return result, after end
      if mark == "[" then
        result[#result + 1] = item
      else
        result[item], after = read(line, after)
      end
    end
  end
  local word, stop = line:match("^([^%s,%]}]+)()", start)
  if WORDS[word] ~= nil then return WORDS[word], stop end
  return read_number(word), stop
end

---- The dice function. A 64-bit number is its upper and lower half, which doubles can hold. ----

local HALF, QUARTER = 2 ^ 32, 2 ^ 16

local xor
if math_type then
  xor = load("return function(a, b) return a ~ b end")()
elseif rawget(_G, "bit") then
  local bxor = rawget(_G, "bit").bxor
  xor = function(a, b) return bxor(a, b) % HALF end
else
  local nibbles = { [0] = 0 } -- nibbles[16 * a + b] is a xor b
  for i = 1, 255 do
    local a, b = floor(i / 16), i % 16
    nibbles[i] = 2 * nibbles[16 * floor(a / 2) + floor(b / 2)] + (a + b) % 2
  end
  xor = function(a, b)
    local result, place = 0, 1
    for _ = 1, 8 do
      local x, y = a % 16, b % 16
      result, place = result + nibbles[16 * x + y] * place, place * 16
      a, b = (a - x) / 16, (b - y) / 16
    end
    return result
  end
end

local function add(x1, x0, y1, y0)
  return (x1 + y1 + floor((x0 + y0) / HALF)) % HALF, (x0 + y0) % HALF
end

-- The whole product of two halves.
local function product(x, y)
  local lower = y % QUARTER
  local upper = x * ((y - lower) / QUARTER)
  local sum = upper % QUARTER * QUARTER + x * lower
  return floor(upper / QUARTER) + floor(sum / HALF), sum % HALF
end

local function multiply(x1, x0, y1, y0)
  local upper, lower = product(x0, y0)
  local _, left = product(x1, y0)
  local _, right = product(x0, y1)
  return (upper + left + right) % HALF, lower
end

-- z xor (z / divisor), for a power of two.
local function fold(z1, z0, divisor)
  local shifted = z1 % divisor * (HALF / divisor) + floor(z0 / divisor)
  return xor(z1, floor(z1 / divisor)), xor(z0, shifted)
end

local function mix(z1, z0)
  z1, z0 = fold(z1, z0, 2 ^ 30)
  z1, z0 = multiply(z1, z0, 0xbf58476d, 0x1ce4e5b9)
  z1, z0 = fold(z1, z0, 2 ^ 27)
  z1, z0 = multiply(z1, z0, 0x94d049bb, 0x133111eb)
  return fold(z1, z0, 2 ^ 31)
end

local hashes = setmetatable({}, {
  __mode = "v",
  __index = function(self, label)
    local h1, h0 = 0xcbf29ce4, 0x84222325
    for i = 1, #label do h1, h0 = multiply(h1, xor(h0, label:byte(i)), 0x100, 0x1b3) end
    local hash = { h1, h0 }
    self[label] = hash
    return hash
  end,
})

-- A number below `span`, which is at most 2^53.
local function below(span, seed, label, step, n)
  local hash = hashes[label]
  local b1, b0 = mix(xor(seed[1], hash[1]), xor(seed[2], hash[2]))
  local x1, x0 = mix(add(b1, b0, step, n))
  local y1, y0 = floor(span / HALF), span % HALF
  local m1, m0 = add(0, (product(x0, y0)), product(x1, y0))
  local carry = add(0, m0, product(x0, y1))
  return to_integer(x1 * y1 + m1 + carry)
end

local function split_seed(hex, mask)
  local upper, lower = tonumber(hex:sub(1, 8), 16), tonumber(hex:sub(9), 16)
  return { mix(add(upper, mask and xor(lower, mask) or lower, 0x9e3779b9, 0x7f4a7c15)) }
end

---- Weights ----

local function gcd(a, b)
  while b > 0 do a, b = b, a % b end
  return a
end

-- The weights times `scale`, rounded; whether that lost nothing; and whether the sum is below 2^53.
local function round_weights(weights, scale)
  local rounded, is_exact, total = {}, true, 0.0
  for i, weight in ipairs(weights) do
    rounded[i] = weight > 0 and math.max(1, floor(math.min(weight * scale, MAX_SPAN) + 0.5)) or 0
    is_exact, total = is_exact and rounded[i] / scale == weight, total + rounded[i]
  end
  return rounded, is_exact, total < MAX_SPAN
end

-- Whole numbers in the same proportion, by the steps that the specification gives.
local function scale_decimals(weights)
  local scale, divisor = 1.0, 0
  while not select(3, round_weights(weights, scale)) do scale = scale / 10 end
  local rounded, is_exact = round_weights(weights, scale)
  while not is_exact do
    local finer, is_finer_exact, fits = round_weights(weights, scale * 10)
    if not fits then break end
    scale, rounded, is_exact = scale * 10, finer, is_finer_exact
  end
  for _, weight in ipairs(rounded) do divisor = gcd(divisor, weight) end
  for i, weight in ipairs(rounded) do rounded[i] = weight / divisor end
  return rounded
end

-- Whole weights, and their sum, which is 1 to 2^53.
local function read_weights(kind, label, weights)
  local has_decimals, whole, total = false, {}, 0
  for _, weight in ipairs(weights) do
    if type(weight) ~= "number" or weight ~= weight or weight < 0 or weight == math.huge then
      fail('the %s "%s" has a weight that is negative or not finite', kind, label)
    end
    has_decimals = has_decimals or weight % 1 ~= 0
  end
  for i, weight in ipairs(has_decimals and scale_decimals(weights) or weights) do
    if weight > MAX_SPAN - total then fail('the %s "%s" has weights past 2^53', kind, label) end
    whole[i] = to_integer(weight)
    total = total + whole[i]
  end
  if total == 0 then fail('the %s "%s" has no positive weight', kind, label) end
  return whole, total
end

-- The weights of a choice's sorted, distinct options, whose texts are given; and their sum.
local function weigh(name, options, texts, weights)
  local whole, total = read_weights("choice", name, weights)
  if #whole ~= #options then
    fail('the choice "%s" has %d options and %d weights', name, #options, #whole)
  end
  local by_text, shares = {}, {}
  for i, option in ipairs(options) do
    local text = write(option)
    by_text[text] = (by_text[text] or 0) + whole[i]
  end
  for i, text in ipairs(texts) do shares[i] = by_text[text] end
  return shares, total
end

-- The index of the first weight whose running sum is above `value`.
local function index_above(weights, value)
  for i, weight in ipairs(weights) do
    value = value - weight
    if value < 0 then return i end
  end
end

---- Marking a source. A hook slows every call of the game, and LuaJIT's compiled code has none.
---- So a watched function gets marks in its text, which add no line break.

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

local BLOCK_ENDS = set_of("end else elseif until <eof>")
local JUMPS = set_of("return break goto")
local UNARY = set_of("not - # ~")
local BINARY = set_of("+ - * / // % ^ .. == ~= < <= > >= & | ~ << >>")
local LONG_SYMBOLS = set_of("... .. == ~= <= >= << >> // ::")

-- Where the token or comment at `at` ends. The source is known to compile.
local function end_of_token(source, at)
  local level = source:match("^%[(=*)%[", at) or source:match("^%-%-%[(=*)%[", at)
  if level then return select(2, source:find("]" .. level .. "]", at, true)) end
  local mark = source:match("^[\"']", at)
  if mark then
    repeat
      at = source:find("[\\" .. mark .. "]", at + 1)
      local is_escape = source:sub(at, at) == "\\"
      if is_escape then at = at + 1 end
    until not is_escape
    return at
  end
  local after = source:match("^%-%-[^\n]*()", at) or source:match("^%.?%d[%w_.]*()", at)
    or source:match("^[%w_\128-\255]+()", at)
  return after and after - 1 or LONG_SYMBOLS[source:sub(at, at + 2)] and at + 2
    or LONG_SYMBOLS[source:sub(at, at + 1)] and at + 1 or at
end

local function tokens_of(source)
  local tokens, line, at = {}, 1, 1
  while true do
    local space, start = source:match("^(%s*)()", at)
    line = line + select(2, space:gsub("\n", ""))
    local text = start > #source and "<eof>" or source:sub(start, end_of_token(source, start))
    if text:sub(1, 2) ~= "--" then
      tokens[#tokens + 1] = { text = text, line = line, start = start, after = start + #text }
    end
    if start > #source then return tokens end
    line, at = line + select(2, text:gsub("\n", "")), start + #text
  end
end

-- Finds each function, and where its marks would go. `known` is a line that is marked already.
local Parser = {}
Parser.__index = Parser

function Parser:take(text)
  if text and self.token.text ~= text then return nil end
  local taken = assert(self.token)
  self.at = self.at + 1
  self.token, self.previous = self.tokens[self.at], taken
  return taken
end

function Parser:skip_to(text)
  while not self:take(text) do self:take() end
end

-- `form` has a %s for the mark's key. Marks at one place stay in the order of these calls.
function Parser:mark(place, form, lines)
  local marks = self.scope.marks
  self.count = self.count + 1
  marks[#marks + 1] = { place = place, form = form, lines = lines, order = self.count }
end

-- Notes a jump or a call, which may end the step.
function Parser:may_leave()
  self.scope.exits = self.scope.exits + 1
end

function Parser:body(name, first)
  local outer, known = self.scope, self.known
  self.scope, self.known = { name = name, first = first, marks = {}, inner = {}, exits = 0 }, 0
  table.insert(outer.inner, self.scope)
  table.insert(self.functions, self.scope)
  self:skip_to(")")
  self:block({})
  self.scope.last = self:take("end").line
  self.scope, self.known = outer, known
end

function Parser:table()
  while not self:take("}") do
    local is_keyed = self.token.text == "[" or self.tokens[self.at + 1].text == "="
    if self:take("[") then
      self:expression()
      self:take("]")
    elseif is_keyed then
      self:take()
    end
    self:take("=")
    self:expression(not is_keyed and "list")
    if not self:take(",") then self:take(";") end
  end
end

-- Returns whether the operand may give several values.
function Parser:operand()
  local token = self:take()
  if token.text == "function" then
    local before = self.tokens[self.at - 2].text == "=" and self.tokens[self.at - 3].text
    return self:body(before and before:match("^[%a_].*") or "<function>", token.line)
  elseif token.text == "{" then
    return self:table()
  elseif token.text == "(" then
    self:expression()
    self:take(")")
  elseif not token.text:find("^[%a_\128-\255]") then
    return token.text == "..."
  end
  local is_call = false
  while true do
    if self:take(".") or self:take(":") then
      is_call = not self:take()
    elseif self:take("[") then
      self:expression()
      is_call = not self:take("]")
    elseif self:take("(") then
      if self.token.text ~= ")" then self:expressions("list") end
      is_call = self:take(")")
    elseif self:take("{") then
      self:table()
      is_call = true
    elseif self.token.text:find("^[\"'[]") then
      is_call = self:take()
    else
      return is_call
    end
    if is_call then self:may_leave() end
  end
end

-- What lies between `and`s and `or`s. A mark before it would cut a call's values down to one, and
-- one inside it would change the text of errors. Those lines are marked once it has its value.
function Parser:term(context)
  local first, later_lines, has_many = self.token, {}
  local is_new = first.line ~= self.known
  self.known = first.line
  repeat
    while UNARY[self.token.text] do self:take() end
    local is_alone = self.token == first
    if self.token.line ~= first.line then table.insert(later_lines, self.token.line) end
    has_many = self:operand() and is_alone
  until not (BINARY[self.token.text] and self:take())
  local keeps_many = has_many and context and self.token.text ~= "and" and self.token.text ~= "or"
    and self.token.text ~= ","
  if is_new and keeps_many and context ~= "return" then later_lines = { first.line } end
  if is_new and not keeps_many then
    self:mark(first.start, ' __mark("%s", true) and ', { first.line })
  end
  if later_lines[1] then
    self:mark(first.start, ' __mark("%s", ', later_lines)
    self:mark(self.previous.after, ")", {})
  end
end

function Parser:expression(context)
  self:term(context)
  local known = self.known
  while self:take("and") or self:take("or") do self:term() end
  self.known = known
end

function Parser:expressions(context)
  repeat self:expression(context) until not self:take(",")
end

-- The lines of the conditions that were tried are marked by the branch that is taken.
function Parser:branches()
  local tried = {}
  local function so_far()
    local lines = {}
    for i, line in ipairs(tried) do lines[i] = line end
    return lines
  end
  repeat
    self:expression()
    self:take("then")
    self:block(so_far())
    local another = self:take("elseif")
    if another then tried[#tried + 1], self.known = another.line, another.line end
  until not another
  if self:take("else") then
    self:block(so_far())
  elseif tried[1] then
    self:mark(self.token.start, " else __ran.%s=true ", tried)
  end
  self:take("end")
end

function Parser:statement()
  local first = self.token
  if JUMPS[first.text] then self:may_leave() end
  if self:take("if") then
    self:branches()
  elseif self:take("for") or self:take("while") or self:take("do") then
    while first.text == "for" and not (self:take("=") or self:take("in")) do self:take() end
    if self.previous.text == "in" then self:may_leave() end -- for it calls the iterator
    if first.text ~= "do" then
      self:expressions("list")
      self:take("do")
    end
    self:block({ first.line })
    self:take("end")
  elseif self:take("repeat") then
    self:block({})
    self:take("until")
    self:expression()
  elseif self:take("return") then
    if not (BLOCK_ENDS[self.token.text] or self:take(";")) then self:expressions("return") end
  elseif first.text == "goto" and self.tokens[self.at + 1].text:find("^[%a_]") then
    self:take()
    self:take()
  elseif not self:take("break") then
    local is_local = self:take("local")
    if self:take("function") then
      local name = ""
      while self.token.text ~= "(" do name = name .. self:take().text end
      return self:body(name, first.line)
    end
    repeat
      if is_local then self:take() else self:operand() end
      if is_local and self:take("<") then self:take() self:take() end -- as in <const>
    until not self:take(",")
    if self:take("=") then self:expressions("list") end
  end
end

-- `lines` have just run whenever the block is entered. One mark serves many statements: their lines
-- wait for it until the block ends or may be left. `waited` is the span of those statements.
function Parser:block(lines)
  local known, waited = self.known, {}
  local function flush(place)
    lines.waited = waited
    if lines[1] then self:mark(place, " __ran.%s=true;", lines) end
    lines, waited = {}, {}
  end
  while not BLOCK_ENDS[self.token.text] do
    local first, exits = self.token, self.scope.exits
    if self:take("::") then
      flush(first.start)
      self:skip_to("::")
      self.known = 0
    elseif not self:take(";") then
      if first.line ~= self.known then lines[#lines + 1] = first.line end
      self.known = first.line
      self:statement()
      if self.scope.exits > exits then
        flush(first.start)
      else
        waited.first, waited.last = waited.first or first.line, self.previous.line
      end
    end
  end
  flush(self.token.start)
  self.known = known
end

local function functions_of(source)
  local parser = setmetatable({ tokens = tokens_of(source), at = 0, token = {}, count = 0,
    known = 0, functions = {}, scope = { marks = {}, inner = {}, exits = 0 } }, Parser)
  parser:take()
  parser:block({})
  assert(parser.token.text == "<eof>")
  return parser.functions
end

-- Whether the function is the innermost that spans a line of these ranges.
local function is_asked_for(scope, ranges)
  for _, range in ipairs(ranges) do
    local line, last = math.max(range[1], scope.first), math.min(range[2], scope.last)
    for _, inner in ipairs(scope.inner) do
      if inner.first <= line and line <= inner.last then line = inner.last + 1 end
    end
    if line <= last then return true end
  end
  return false
end

---- Watching: finds the files of the watch list as they are loaded, and writes `lines` and `code`.

local Watch = {}
Watch.__index = Watch

local IS_WINDOWS = package and package.config and package.config:sub(1, 1) == "\\"

local function shell_word(text)
  return IS_WINDOWS and '"' .. text .. '"' or "'" .. text:gsub("'", [['\'']]) .. "'"
end

-- Lua has no call for this.
local function real_path(name)
  local command = IS_WINDOWS and "for %%I in (%s) do @echo %%~fI" or "readlink -f -- %s"
  local output = assert(io.popen(format(command, shell_word(name))))
  local path = output:read("*a"):match("^(.+)\n$")
  output:close()
  return path and (IS_WINDOWS and path:gsub("\\", "/") or path)
end

local function keys_in_order(set)
  local keys = {}
  for key in pairs(set) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

function Watch:read(name)
  local file = assert(self.open(name, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

-- Notes that a file is loaded. The cost does not depend on the length of the list.
function Watch:file(name)
  if self.by_name[name] == nil and self.base_names[name:match("[^/\\]*$")] then
    local path = real_path(name)
    local ending = path
    while ending and not self.entries[ending] do ending = ending:match("/(.*)") end
    if ending and not self.by_path[path] then
      self.by_path[path] = { entry = self.entries[ending], path = path, loading = {} }
      self.untold[path] = true
    end
    self.by_name[name] = ending and self.by_path[path] or false
  end
  return self.by_name[name]
end

function Watch:mark_source(file, source)
  local marks = {}
  file.functions, file.lines, file.scopes = {}, {}, {}
  for _, scope in ipairs(functions_of(source)) do
    local is_asked = is_asked_for(scope, file.entry.lines or {})
    if is_asked or file.entry.all then
      table.insert(file.functions, { mend(scope.name), scope.first, scope.last })
      file.scopes[scope.first .. " " .. scope.last] = scope
      for _, mark in ipairs(scope.marks) do
        marks[#marks + 1], mark.file, mark.repeats = mark, file, is_asked
        for _, line in ipairs(mark.lines) do file.lines[line] = true end
      end
    end
  end
  table.sort(marks, function(a, b)
    return a.place < b.place or a.place == b.place and a.order < b.order
  end)
  local parts, at = { 'local __ran, __mark = (""):ruletrace_marks();' }, 1
  for _, mark in ipairs(marks) do
    parts[#parts + 1] = source:sub(at, mark.place - 1) .. format(mark.form, self:new_key(mark))
    at = mark.place
  end
  return concat(parts) .. source:sub(at)
end

-- What to run in place of a file's chunk, which was loaded with this mode and environment.
-- The file is given up if its source gives other code, as it may where bytecode was loaded.
function Watch:marked(chunk, ...)
  local name = debug.getinfo(chunk, "S").source
  local file = name:sub(1, 1) == "@" and self:file(name:sub(2))
  if not file or file.is_given_up or name == debug.getinfo(1, "S").source
    or not (file.entry.all or file.entry.lines and file.entry.lines[1]) then
    return chunk
  end
  local ok, marked = pcall(function(...)
    local compile = rawget(_G, "loadstring") or load
    local source = self:read(file.path):gsub("^\239\187\191", ""):gsub("^#[^\n]*", "")
      :gsub("\r\n?", "\n")
    assert(not source:find("^\27") and string.dump(compile(source, name)) == string.dump(chunk))
    if not file.source then
      self.untold[file.path] = true
      file.source, file.marked = source, self:mark_source(file, source)
    end
    assert(source == file.source)
    return assert(compile(file.marked, name, ...))
  end, ...)
  if not ok then file.is_given_up, self.untold[file.path] = true, true end
  return ok and marked or chunk
end

-- Moves the keys of the marks that have run to the end of a list, and returns it.
function Watch:take(keys)
  local ran = self.ran
  for key in pairs(ran) do keys[#keys + 1], ran[key] = key, nil end
  return keys
end

function Watch:new_key(mark)
  self.mark_count = self.mark_count + 1
  self.marks["_" .. self.mark_count] = mark
  return "_" .. self.mark_count
end

-- Marks the lines that were waiting when an error came in this frame.
function Watch:rescue(frame)
  local file, at = self.by_name[frame.source:sub(2)], frame.currentline
  local scope = file and file.scopes
    and file.scopes[frame.linedefined .. " " .. frame.lastlinedefined]
  if not scope then return end
  if not scope[at] then
    local lines = {}
    for _, mark in ipairs(scope.marks) do
      local waited = mark.lines.waited or {}
      for _, line in ipairs(waited.first and waited.first <= at and at <= waited.last
                            and mark.lines or {}) do
        if line <= at then lines[#lines + 1] = line end
      end
    end
    scope[at] = lines[1] and self:new_key({ file = file, lines = lines, repeats = true })
  end
  if scope[at] then self.ran[scope[at]] = true end
end

-- Takes back what was set aside, but for the first `count` lists. An error leaves one aside.
function Watch:resume(count)
  while #self.aside > count do
    for _, key in ipairs(table.remove(self.aside)) do self.ran[key] = true end
  end
end

-- Sets aside what has run so far, and returns how many lists are aside.
function Watch:set_aside()
  table.insert(self.aside, self:take({}))
  return #self.aside
end

function Watch:forget_since(depth)
  self:resume(depth)
  self:take({})
  self:resume(depth - 1)
end

function Watch:count_as_loading(depth, ...)
  self:resume(depth)
  for _, key in ipairs(self:take({})) do
    local file = self.marks[key].file
    for _, line in ipairs(self.marks[key].lines) do
      if not file.loading[line] then file.loading[line], self.untold[file.path] = true, true end
    end
  end
  self:resume(math.max(depth - 1, 0))
  return ...
end

-- Runs a chunk, with the further arguments. It is given no name, which could become a draw's label.
function Watch:load(...)
  return self:count_as_loading(self:set_aside(), (...)(select(2, ...)))
end

-- luacheck: push ignore 121 122 142 143
function Watch:hook()
  local ran = self.ran
  local function mark(key, ...)
    ran[key] = true
    return ...
  end
  string.ruletrace_marks = function() return ran, mark end -- which any environment can reach

  for _, key in ipairs({ "open", "lines", "input" }) do
    local real = io[key]
    local function note(name, ...)
      if ... and type(name) == "string" then self:file(name) end
      return ...
    end
    io[key] = function(...)
      local name, mode = ...
      return note((key ~= "open" or not tostring(mode):find("^[wa]")) and name, real(...))
    end
  end
  loadfile = function(...)
    local chunk, problem = self.loadfile(...)
    if not chunk then return chunk, problem end
    return self:marked(chunk, select(2, ...))
  end
  local our_loadfile = loadfile
  dofile = function(name)
    local chunk, problem = our_loadfile(name)
    return self:load(chunk or error(problem, 0))
  end
  local searchers = package.searchers or package.loaders
  local search_path = searchers[2]
  local function found(chunk, ...)
    if type(chunk) ~= "function" then return chunk, ... end
    chunk = self:marked(chunk)
    return function(...) return self:load(chunk, ...) end, ...
  end
  searchers[2] = function(...) return found(search_path(...)) end
end
-- luacheck: pop

-- Puts the lines that have run since the last call down to this step.
function Watch:count_for(step)
  self:resume(0)
  self.steps[step + 1] = self:take(self.steps[step + 1] or {})
end

function Watch:forget()
  self:resume(0)
  self:take({})
end

-- The items of `lines` for a step, each without its start.
function Watch:write_items(keys)
  local by_entry, items = {}, {}
  for _, key in ipairs(keys) do
    local mark = self.marks[key]
    local index = mark.file.entry.index
    by_entry[index] = by_entry[index] or not mark.file.is_given_up and {} or nil
    for _, line in ipairs(by_entry[index] and mark.lines or {}) do by_entry[index][line] = true end
  end
  for index, lines in pairs(by_entry) do
    items[#items + 1] = format(",%d,%s]", index, concat(keys_in_order(lines), ","))
  end
  return items
end

function Watch:write_lines()
  local items, marks = {}, self.marks
  for step, keys in ipairs(self.steps) do
    for i = #keys, 1, -1 do
      local mark = marks[keys[i]]
      if mark.is_told then keys[i] = keys[#keys]; keys[#keys] = nil end
      mark.is_told = not mark.repeats
    end
    local path = concat(keys) -- which is often that of an earlier step
    local texts = self.texts[path]
    if not texts then
      self.text_count = (self.text_count + 1) % MOST_KEPT_TEXTS
      if self.text_count == 0 then self.texts = {} end
      texts = self:write_items(keys)
      self.texts[path] = texts
    end
    for i = 1, #texts do items[#items + 1] = format("[%d%s", step - 1, texts[i]) end
  end
  self.steps = {}
  return write_list("lines", items)
end

function Watch:write_code()
  local items = {}
  for i, path in ipairs(keys_in_order(self.untold)) do
    local file = self.by_path[path]
    local code = { file = file.entry.index, path = mend(path) }
    if file.marked and not file.is_given_up then
      code.functions, code.lines = file.functions, keys_in_order(file.lines)
      code.loading = keys_in_order(file.loading)
    end
    items[i], self.untold[path] = write(code), nil
  end
  return write_list("code", items)
end

local function new_watch(list)
  local watch = setmetatable({
    open = io.open, loadfile = loadfile, entries = {}, base_names = {}, by_name = {}, by_path = {},
    untold = {}, marks = {}, mark_count = 0, ran = {}, aside = {}, steps = {},
    texts = {}, text_count = 0,
  }, Watch)
  for i, entry in ipairs((read(watch:read(list), 1))) do
    entry.index, watch.entries[entry.file] = i - 1, entry
    watch.base_names[entry.file:match("[^/]*$")] = true
  end
  assert(debug and real_path(list))
  watch:hook()
  return watch
end

local function is_running(script)
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "S")
    if not frame or frame.source == "@" .. script then return frame ~= nil end
  end
end

-- Code that is loaded already cannot be marked, and the adapter always is. So the interpreter is
-- started again, with this file as its script, which hooks the loaders and then runs the adapter.
local function start_again(arguments, kit)
  local first, words = 0, { not IS_WINDOWS and "exec" or nil }
  while arguments[first - 1] do first = first - 1 end
  for i = first, #arguments do
    words[#words + 1] = (i == 0 and shell_word(kit) .. " " or "") .. shell_word(arguments[i])
  end
  io.stdout:flush()
  local status, how, code = os.execute(format(IS_WINDOWS and '"%s"' or "%s", concat(words, " ")))
  if not how then -- Lua 5.1 gives the system's own status
    local signal = IS_WINDOWS and 0 or status % 128
    how, code = signal > 0 and "signal", signal > 0 and signal or status / (IS_WINDOWS and 1 or 256)
  end
  os.exit(how == "signal" and 128 + code or code)
end

local watch = package and package.loaded["ruletrace.watch"]
if not watch and os and os.getenv and os.getenv("RULETRACE_WATCH") and debug then
  local arguments, kit = rawget(_G, "arg"), debug.getinfo(1, "S").source:match("^@(.*)")
  local script = type(arguments) == "table" and arguments[-1] and arguments[0]
  local ok, made = pcall(new_watch, os.getenv("RULETRACE_WATCH"))
  watch = ok and made
  if watch then package.loaded["ruletrace.watch"] = watch end
  if script and script == kit and arguments[1] then
    arguments[0] = table.remove(arguments, 1)
    return assert(loadfile(arguments[0]))(select(2, ...))
  elseif watch and kit and script and script ~= kit and is_running(script) then
    start_again(arguments, kit)
  end
end

--- For a host with its own way of reading files: notes that it has read this one. Given the file's
-- chunk, returns the one to run, which tells its lines.
function ruletrace.loaded(name, chunk)
  if watch then watch:file(name) end
  return watch and chunk and watch:marked(chunk) or chunk
end

---- A scenario ----

--- What a rule plays with. `play.step` is the input of the step in hand. `play.seed` is 16 hex
-- digits, for an engine that keeps its own generator.
--
-- A draw's value depends on the seed, the step, the label and the count of earlier draws with that
-- label in the step. A step ends when its outcome is given.
local Play = {}
Play.__index = Play

local function optional(value)
  return value ~= ruletrace.null and value or {}
end

-- What the stand-ins know in one scenario: the sequence of each seed, and each generator's place.
local function new_seeds()
  return { sequences = {}, places = setmetatable({}, { __mode = "k" }), unnamed = 0 }
end

local function new_play(request)
  local play = setmetatable({
    step = request.steps[1], seed = request.seed,
    _steps = request.steps, _key = split_seed(request.seed),
    _offset = type(request.offset) == "number" and request.offset or 0,
    _forced = {}, _preferred = {}, _is_brief = request.brief == true, _saved_steps = {},
    _finished = {}, _draws = {}, _counts = {}, _chosen = {}, _draw_count = 0,
    _lists = {}, _seeds = new_seeds(), _is_even = request.even == true,
    _watch = request.lines == true and watch,
    _pools = {}, _wants_pools = request.pools == true, _pool_marks = {}, _listed_marks = 0,
    _action_names = {},
  }, Play)
  for _, pin in ipairs(optional(request.forced)) do
    play._forced[pin[1] .. " " .. pin[3] .. " " .. pin[2]] = pin[4]
  end
  for _, wish in ipairs(optional(request.preferred)) do
    play._preferred[wish[1] .. " " .. wish[2]] = wish[3]
  end
  for _, step in ipairs(optional(request.save)) do play._saved_steps[step] = true end
  return play
end

local function whole(number, label)
  if type(number) ~= "number" or number % 1 ~= 0
    or not (math_type and math_type(number) == "integer") and math.abs(number) >= MAX_SPAN then
    fail('the roll "%s" needs whole numbers, not %s', tostring(label), tostring(number))
  end
  return to_integer(number)
end

function Play:_step_in_hand()
  return math.min(#self._finished, #self._steps - 1)
end

function Play:_report(key, ...)
  self._lists[key] = self._lists[key] or {}
  table.insert(self._lists[key], "[" .. concat({ self:_step_in_hand(), ... }, ",") .. "]")
end

function Play:_require_step(call, label)
  if self._rejection then error(self._rejection) end
  if type(label) ~= "string" then fail("a label is text, not %s", tostring(label)) end
  if #self._finished == #self._steps then
    fail('the %s "%s" is after the last step', call, label)
  end
end

function Play:_draw(label, lo, hi, cuts)
  self:_require_step("roll", label)
  if lo > hi or hi - lo < 0 or hi - lo >= MAX_SPAN then
    fail('the roll "%s" has the range %.0f..%.0f, which is empty or too wide', label, lo, hi)
  end
  local bot = self._bot
  if bot then
    bot.rolls = bot.rolls + 1
    return lo + below(hi - lo + 1, bot.key, bot.name, self._offset + #self._finished, bot.rolls - 1)
  end
  if self._wants_pools then self:_innermost_pool() end
  self._draw_count = self._draw_count + 1
  if self._draw_count > MAX_DRAWS then fail("more than %d draws in one scenario", MAX_DRAWS) end
  local step, n = #self._finished, self._counts[label] or 0
  self._counts[label] = n + 1

  local value = next(self._forced) and self._forced[step .. " " .. n .. " " .. label]
  if type(value) ~= "number" or value < lo or value > hi then
    value = lo + below(hi - lo + 1, self._key, label, self._offset + step, n)
  end
  self._draws[#self._draws + 1] = "[" .. write(label) .. "," .. write_number(lo) .. ","
    .. write_number(hi) .. "," .. write_number(value) .. (cuts and "," .. write(cuts) or "") .. "]"
  return value
end

--- An iterator over the input of each step. Give each its outcome before taking the next.
function Play:steps()
  local begun
  return function()
    if begun == #self._finished then fail("a step was left without an outcome") end
    begun = #self._finished
    self._goes_on = begun == #self._steps
    return self._steps[begun + 1]
  end
end

--- A whole number from `lo` to `hi`, both included.
function Play:roll(label, lo, hi)
  return self:_draw(label, whole(lo, label), whole(hi, label))
end

--- True `n` times in `d`. Exact odds follow two branches for it, and not `d`.
function Play:chance(label, n, d)
  n, d = whole(n, label), whole(d, label)
  return self:_draw(label, 0, d - 1, 0 < n and n < d and { n } or {}) < n
end

--- An index into `weights`, from 1, in proportion to them. None is negative, and one is positive.
function Play:pick(label, weights)
  local shares, cuts, total = read_weights("pick", tostring(label), weights), {}, 0
  for _, weight in ipairs(shares) do
    if weight > 0 and total > 0 then cuts[#cuts + 1] = total end
    total = total + weight
  end
  return index_above(shares, self:_draw(label, 0, total - 1, cuts))
end

-- The texts of the distinct options, in order; and the option that each stands for.
local function sort_options(options)
  local texts, by_text = {}, {}
  for _, option in ipairs(options) do
    local text = write(option)
    if by_text[text] == nil then texts[#texts + 1], by_text[text] = text, option end
  end
  table.sort(texts, function(a, b) return precedes(by_text[a], by_text[b]) end)
  return texts, by_text
end

function Play:_choose_for_bot(name, options, weights)
  local texts, by_text = sort_options(options)
  local index = weights and self:pick(name, (weigh(name, options, texts, weights)))
    or self:roll(name, 1, #texts)
  return by_text[texts[index]]
end

-- The index of an open choice among the sorted options, whose texts are given.
function Play:_pick_option(name, options, texts, weights)
  local step = self._offset + #self._finished
  if not weights then return 1 + below(#texts, self._key, name, step, N_OF_A_CHOICE) end
  local shares, total = weigh(name, options, texts, weights)
  local digits = {}
  for i, share in ipairs(shares) do digits[i] = format("%.0f", share) end
  self:_report("weights", write(name), "[" .. concat(digits, ",") .. "]")
  return index_above(shares, below(total, self._key, name, step, N_OF_A_CHOICE))
end

--- A player's decision among the legal options, which are JSON values.
-- If the step's input has `name`, that is the choice, and one that is not among the options rejects
-- the step. Otherwise the kit picks: by `chooser.weights`, which has one for each option, or by
-- asking `chooser.bot`, or else evenly. What a bot rolls, chooses or notes is no part of the game.
function Play:choose(name, options, chooser)
  self:_require_step("choice", name)
  if chooser and (type(chooser) ~= "table" or chooser[1] or chooser.weights and chooser.bot) then
    fail('the choice "%s" takes either { weights = ... } or { bot = ... }', name)
  end
  local weights, bot = chooser and chooser.weights, chooser and chooser.bot
  if #options == 0 then fail('the choice "%s" has no options', name) end
  if self._bot then return self:_choose_for_bot(name, options, weights) end
  self:_forbid_in_pool('the choice "%s" is made', name)
  if self._chosen[name] then fail('the choice "%s" is asked for twice in one step', name) end
  self._chosen[name] = true
  local step = #self._finished
  local wish = self._preferred[step .. " " .. name]
  if self._is_brief and wish ~= nil and self.step[name] == nil then
    options = narrow(options, wish)
  end
  local texts, by_text = sort_options(options)
  local offer = write(name) .. ",[" .. concat(texts, ",") .. "]"
  local chosen
  if self.step[name] ~= nil then
    chosen = write(self.step[name])
    if by_text[chosen] == nil then
      self:_report("choices", offer, #self._draws)
      ruletrace.reject(name .. ": " .. chosen .. " is not among the options")
    end
  elseif wish ~= nil then
    chosen = by_text[write(wish)] ~= nil and write(wish) or texts[1]
  elseif bot and not self._is_even then
    chosen = self:_ask(name, bot, options, by_text)
  else
    chosen = texts[self:_pick_option(name, options, texts, not self._is_even and weights)]
  end
  self:_report("choices", offer, #self._draws, chosen)
  return by_text[chosen]
end

--- A line of narration for this step. It is shown with examples, and never compared.
function Play:note(text)
  if not self._bot then self:_report("notes", quote(mend(tostring(text)))) end
end

--- `save` returns the `given` from which the game would go on after the step just played.
-- It is called only when ruletrace asks.
function Play:state(save)
  if type(save) ~= "function" then fail("play:state takes a function that returns the state") end
  if not self._bot then self._save = save end
end

--- Ends the step in hand. The outcome is copied at once. A bot's is dropped.
function Play:outcome(outcome)
  if self._bot then return end
  if self._rejection then error(self._rejection) end
  local step = #self._finished
  if step == #self._steps then fail("an outcome comes after the last step") end
  self:_forbid_in_pool("a step ends")
  local text = write_map(outcome, "an outcome")
  if self._watch then watch:count_for(step) end
  if self._save and self._saved_steps[step] then
    self:_report("states", write_map(self._save(), "a state"))
    if watch then watch:forget() end
  end
  self._finished[step + 1] = "{" .. write_list("draws", self._draws) .. ',"outcome":' .. text .. "}"
  if self._draws[1] then self._draws, self._counts = {}, {} end
  self._chosen, self._listed_marks = {}, #self._pool_marks
  self.step = self._steps[step + 2] or self.step
end

-- Whether the game is known to be over, once the rule has returned.
function Play:_finish()
  if #self._finished == 0 then self:outcome({}) end
  if next(self._draws) or next(self._chosen) then
    fail("the rule rolled or chose after its last outcome")
  end
  return #self._finished < #self._steps or not self._goes_on and self._saved_steps[#self._steps - 1]
end

---- Pools. A pcall around each would lose the place of an error, and nest only 200 deep. So the kit
---- looks at the stack to learn that an error has left a pool.

local function running_thread()
  return coroutine and coroutine.running()
end

-- A stack that cannot be seen counts as holding it: that of Lua 5.1's main thread, which is nil,
-- from a coroutine; and any in a sandbox.
local function is_on_the_stack(pool)
  local thread = pool.thread
  if not debug or not thread and running_thread() then return true end
  if thread and coroutine.status(thread) == "dead" then return false end
  for level = 1, math.huge do
    local frame = thread and debug.getinfo(thread, level, "f")
      or not thread and debug.getinfo(level, "f")
    if not frame or frame.func == pool.call then return frame end
  end
end

function Play:_mark_pool(pool, ...)
  if not self._wants_pools or self._rejection then return end
  local ok, text = pcall(write, { #self._finished, #self._draws, ... })
  if not ok then self:_fail('in the pool "%s", %s', pool.name, text) end
  self._pool_marks[#self._pool_marks + 1] = text
end

-- Ends the pools that an error has left, and returns the innermost of the others.
function Play:_innermost_pool()
  local pools = self._pools
  while pools[1] and not is_on_the_stack(pools[#pools]) do self:_mark_pool(table.remove(pools)) end
  return pools[#pools]
end

function Play:_forbid_in_pool(event, ...)
  local pool = self._pools[1] and self:_innermost_pool()
  if pool then self:_fail('%s inside the pool "%s"', format(event, ...), pool.name) end
end

local function list_of(...)
  local list = { ... }
  for i = 1, select("#", ...) do
    if list[i] == nil then list[i] = ruletrace.null end
  end
  return list
end

local function pass(...)
  return ...
end

function Play:_end_pool(pool, ...)
  local pools = self._pools
  if pools[pool.depth] ~= pool then
    self:_fail('the pool "%s" goes on after the pool around it has ended', pool.name)
  end
  while #pools > pool.depth do self:_mark_pool(table.remove(pools)) end
  pools[pool.depth] = nil
  if self._wants_pools then
    local results = list_of(...)
    self:_mark_pool(pool, #results > 1 and results or list_of((...))[1])
  end
  return ...
end

--- Calls a function with the further arguments. Its dice must matter only through its results,
-- which depend on the name, the arguments and those dice alone. All are JSON values or nil. Exact
-- odds then follow one branch for each result. A pool makes no choice, and ends no step.
function Play:pool(name, pool_action, ...)
  if self._bot or #self._finished == #self._steps then return pool_action(...) end
  local pool = { name = tostring(name), action = pool_action, thread = running_thread() }
  pool.call = function(...) return pass(pool_action(...)) end -- a frame that is this pool's alone
  if self._wants_pools then
    self:_innermost_pool()
    self:_mark_pool(pool, pool.name, list_of(...))
  end
  pool.depth = #self._pools + 1
  self._pools[pool.depth] = pool
  return self:_end_pool(pool, pool.call(...))
end

-- Lua takes a function's name from its call, which for a pool is the kit's. So that the labels of
-- a stand-in stay as they were, the kit looks for the name under which the game holds it.

local NAME_SEARCH_DEPTH = 4 -- as far as `self.rules.fight`, where that is a method of a class

-- The variables that the function at this level of the caller's stack can see.
local function variables_at(level)
  local variables, func = {}, debug.getinfo(level + 1, "f").func
  variables._ENV = rawget(_G, "getfenv") and rawget(_G, "getfenv")(func)
  for i = 1, math.huge do
    local name, value = debug.getupvalue(func, i)
    if not name then break end
    variables[name] = value
  end
  for i = 1, math.huge do
    local name, value = debug.getlocal(level + 1, i)
    if not name then return variables end
    variables[name] = value
  end
end

-- The first name of the action in this set of tables, or else in the tables that they hold.
local function find_name(action, holders, depth)
  local first, inner = false, {}
  for holder in next, holders do
    for key, value in next, holder do
      if type(value) == "table" and getmetatable(value) ~= Play then
        inner[value] = true
      elseif value == action and type(key) == "string" and key:find("^[%a_]") then
        if not first or text_precedes(key, first) then first = key end
      end
    end
    local class = type(getmetatable(holder)) == "table" and rawget(getmetatable(holder), "__index")
    if type(class) == "table" then inner[class] = true end
  end
  return first or depth > 1 and find_name(action, inner, depth - 1)
end

-- The name of a pool's action, which runs at this level of the caller's stack. It may have none.
function Play:_name_action(level)
  local call, pool = debug.getinfo(level + 2, "f").func, nil
  for i = #self._pools, 1, -1 do
    pool = self._pools[i]
    if pool.call == call then break end
  end
  if not pool or pool.action_name ~= nil then return pool and pool.action_name end
  local called_as = debug.getinfo(level + 3, "n").name
  if called_as ~= "pool" then return called_as end -- a tail call, whose name the action would have
  local action, scope = pool.action, { [variables_at(level + 4)] = true }
  local caller, defined = debug.getinfo(level + 4, "Sl"), debug.getinfo(action, "S")
  local is_inline = defined.source == caller.source and caller.currentline <= defined.linedefined
    and (defined.linedefined <= caller.lastlinedefined or caller.what == "main")
  pool.action_name = find_name(action, scope, 1)
  if not pool.action_name and not is_inline then
    local names = self._action_names
    if names[action] == nil then names[action] = find_name(action, scope, NAME_SEARCH_DEPTH) end
    pool.action_name = names[action]
  end
  return pool.action_name
end

---- Failures ----

local LOVE_KIT = "ruletrace_love.lua"

-- The innermost of the game's functions that is being run, and has a name if that is asked for.
local function find_caller(needs_name)
  if not debug then return nil end -- as in a sandbox
  local own_source = debug.getinfo(1, "S").source
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Slnf")
    if not frame or frame.func == Play._run then return nil end
    if needs_name and frame.name == "pool_action" then
      frame.name = play_in_hand:_name_action(level)
    end
    local has_name = frame.name and frame.name:match("^[%a_]")
    local is_kits = frame.source == own_source or frame.source:sub(-#LOVE_KIT) == LOVE_KIT
    if not is_kits and frame.currentline > 0 and (has_name or not needs_name) then
      return frame
    end
  end
end

local function describe(failure)
  if getmetatable(failure) == Rejection then return failure end
  local frame, text = find_caller(false), tostring(failure)
  if watch and frame then watch:rescue(frame) end
  -- The last two parts of a path are the same in every checkout.
  local file = frame and frame.short_src:gsub("^%./", ""):match("[^/\\]*[/\\]?[^/\\]*$")
  return {
    text = debug and debug.traceback(text, 2) or text,
    site = frame and format("error at %s:%d", file, frame.currentline),
  }
end

-- Fails the scenario, even if the game catches the error.
function Play:_fail(message, ...)
  local text = format(message, ...)
  if not self._misuse then
    self._misuse = describe(text)
    self._misuse.step = self:_step_in_hand()
  end
  error(text, 0)
end

-- Plays the scenario, and returns the fields of its reply.
function Play:_run(rule, given)
  local ok, result = xpcall(function()
    local last = rule(given, self)
    if last ~= nil then self:outcome(last) end
    return self:_finish()
  end, describe)
  if self._rejection then ok, result = false, self._rejection end
  if self._bot then ok, result = false, self._bot.failure or "a bot was left unfinished" end
  if self._misuse then ok, result = false, self._misuse end
  if self._watch and not ok then
    watch:count_for(self:_step_in_hand())
  elseif self._watch and #self._finished < #self._steps then
    watch:count_for(#self._finished - 1) -- for these lines ended the game
  end
  local fields
  if ok or getmetatable(result) == Rejection then
    if next(self._draws) then
      table.insert(self._finished, "{" .. write_list("draws", self._draws) .. "}")
      self._listed_marks = #self._pool_marks
    end
    fields = { write_list("steps", self._finished) }
    if not ok then
      fields[2] = '"rejected":' .. quote(mend(result.reason))
    elseif result then
      fields[2] = '"done":true'
    end
    if self._listed_marks > 0 then
      local marks = concat(self._pool_marks, ",", 1, self._listed_marks)
      fields[#fields + 1] = write_list("pools", { marks })
    end
  else
    local failure = type(result) == "table" and result or { text = tostring(result) }
    local step = failure.step or self:_step_in_hand()
    fields = { '"error":' .. quote(mend(failure.text)), '"step":' .. step }
    fields[3] = failure.site and '"site":' .. quote(mend(failure.site))
  end
  for key, entries in pairs(self._lists) do fields[#fields + 1] = write_list(key, entries) end
  local unsaved = self._seeds.unsaved
  if unsaved then fields[#fields + 1] = '"unsaved":' .. quote(unsaved) end
  return concat(fields, ",")
end

-- Runs a bot with its own dice, and returns the text of its answer. One that fails stays in
-- `_bot`, so the game fails even if it catches the error.
function Play:_ask(name, bot, options, by_text)
  local call = { name = name, key = split_seed(self.seed, BOT_SEED_MASK), rolls = 0 }
  local listed, depth = {}, watch and watch:set_aside()
  for i, option in ipairs(options) do listed[i] = option end
  self._bot = call
  local ok, result = xpcall(function()
    local text = write((bot(listed)))
    if by_text[text] == nil then fail("it returned %s, which is not among the options", text) end
    return text
  end, describe)
  if watch then watch:forget_since(depth) end
  self:_report("bots", write(name), call.rolls)
  if ok then
    self._bot = nil
    return result
  end
  local cause = type(result) == "table" and result or { text = tostring(result) }
  local text = cause.text or "it refused the step: " .. cause.reason
  call.failure = { text = 'the bot of the choice "' .. name .. '" failed: ' .. text,
    site = cause.site }
  error(call.failure.text, 0)
end

---- The stand-in. A seed stands for a sequence of fractions from 0 to 1, and each call scales the
---- next to its range. Of a fraction, only as much is drawn as calls have needed: which of a number
---- of equal cells it lies in.

local idle_seeds, idle_count = new_seeds(), 0

local function seeds_and_step()
  if not play_in_hand then return idle_seeds, 0 end
  return play_in_hand._seeds, play_in_hand:_step_in_hand()
end

local function draw(lo, hi)
  if play_in_hand then
    local frame = not play_in_hand._bot and find_caller(true)
    return play_in_hand:roll(frame and frame.name or "random", lo, hi)
  end
  idle_count = idle_count + 1
  return to_integer(lo) + below(hi - lo + 1, { 0, 0 }, "random", 0, idle_count % HALF)
end

-- A fraction that was drawn before, as one of `span` values.
local function scale(fraction, span)
  local parts = math.min(span / gcd(span, fraction.cells), floor(MAX_SPAN / fraction.cells))
  if parts > 1 then
    fraction.cell = fraction.cell * parts + draw(0, parts - 1)
    fraction.cells = fraction.cells * parts
  end
  return math.min(floor(fraction.cell / (fraction.cells / span)), to_integer(span - 1))
end

local function roll(generator, lo, hi)
  local seeds, step = seeds_and_step()
  local place = seeds.places[generator]
  if not place or a_bot_runs() then return draw(lo, hi) end
  place.taken = place.taken + 1
  local fraction = place.sequence[place.taken]
  if not fraction then
    local value = draw(lo, hi)
    place.sequence[place.taken] = { cell = value - lo, cells = hi - lo + 1, step = step }
    return value
  end
  if fraction.step < step then
    seeds.unsaved = seeds.unsaved or "its generator gives values of an earlier step again"
  end
  return to_integer(lo) + scale(fraction, hi - lo + 1)
end

local function roll_fraction(generator)
  return roll(generator, 0, MAX_SPAN - 1) / MAX_SPAN
end

-- Any range of Lua 5.3's integers, whose width counts as unsigned.
local function roll_integer(generator, lo, hi)
  local width, half = hi - lo, to_integer(HALF)
  if 0 <= width and width < MAX_SPAN then return roll(generator, lo, hi) end
  local offset
  repeat
    offset = roll(generator, 0, (width - width % half) / HALF % HALF) * half
    offset = offset + roll(generator, 0, half - 1)
  until not unsigned_less(width, offset)
  return lo + offset
end

-- A width such as 7.5 or 10 / 3 is a whole number of small parts, and so has exact odds.
local MAX_PARTS, ROUNDING = 1000, 2 ^ -48

-- Any two numbers, as LuaJIT and Lua 5.2 take them: lo + floor(fraction * width).
local function roll_real(generator, lo, hi)
  if lo % 1 == 0 and hi % 1 == 0 and -MAX_SPAN < lo and lo <= hi and hi < MAX_SPAN
    and hi - lo < MAX_SPAN then
    return roll(generator, lo, hi)
  end
  local width = hi - lo + 1
  if width == 0 then return lo + roll(generator, 0, 0) end
  for parts = 1, MAX_PARTS do
    local size = math.abs(width) * parts
    local cells = floor(size + 0.5)
    if cells <= MAX_SPAN and math.abs(size - cells) <= size * ROUNDING then
      local offset = floor(roll(generator, 0, cells - 1) / parts)
      return lo + (width > 0 and offset or -offset - 1)
    end
  end
  return lo + floor(roll_fraction(generator) * width)
end

local TAKES_REALS = IS_LUAJIT or _VERSION == "Lua 5.2"

-- As C's casts do.
local function to_32_bits(number)
  local truncated = number < 0 and math.ceil(number) or floor(number)
  return truncated == truncated and math.abs(truncated) < 2 ^ 63
    and (truncated % HALF + HALF / 2) % HALF - HALF / 2 or 0
end

-- An argument, as this version's `math.random` reads it.
local function read_bound(place, argument)
  local number = tonumber(argument or "")
  if not number then
    fail("bad argument #%d to 'random' (number expected, got %s)", place, type(argument))
  end
  if not math_type then return TAKES_REALS and number or to_32_bits(number) end
  return to_integer(number)
    or fail("bad argument #%d to 'random' (number has no integer representation)", place)
end

local Generator = {}
Generator.__index = Generator

--- For writing a stand-in for another generator. It starts each scenario unseeded.
function ruletrace.generator()
  return setmetatable({}, Generator)
end

--- A fraction from 0 up to 1; or, with any two numbers, `lo + floor(fraction * (hi - lo + 1))`.
function Generator:random(lo, hi)
  if not lo then return roll_fraction(self) end
  return roll_real(self, lo, hi)
end

--- Goes to the start of the sequence that this text stands for, or so many values into it. With no
-- text, it goes to a sequence that nothing has used.
function Generator:seed(key, taken)
  if a_bot_runs() then return end
  local seeds, step = seeds_and_step()
  if not key then
    seeds.unnamed = seeds.unnamed + 1
    key = "unnamed " .. seeds.unnamed
  end
  local sequence = seeds.sequences[key] or { key = key, step = step }
  if sequence.step < step then
    seeds.unsaved = "it seeds its generator again with a seed of an earlier step"
  end
  seeds.sequences[key], seeds.places[self] = sequence, { sequence = sequence, taken = taken or 0 }
end

--- The arguments of `seed` that lead back to its present place.
function Generator:place()
  local places = seeds_and_step().places
  if not places[self] then self:seed() end
  if places[self] then return places[self].sequence.key, places[self].taken end
  return "a bot's", 0
end

local math_generator = ruletrace.generator()

--- A stand-in for `math.random`, which draws from the scenario in hand. It takes the arguments that
-- this version of Lua takes. Each draw is labelled with the calling function's name. Outside a
-- scenario, every process gets the same sequence.
function ruletrace.random(...)
  local count, m, n = select("#", ...), ...
  if count == 0 then return roll_fraction(math_generator) end
  if count > 2 and not IS_LUAJIT then fail("wrong number of arguments to 'random'") end
  local lo, hi = 1, read_bound(1, m)
  if count > 1 then lo, hi = hi, read_bound(2, n) end
  if count == 1 and hi == 0 and math_type and _VERSION ~= "Lua 5.3" then
    lo = to_integer(-2 ^ 63)
    hi = lo - 1 -- which wraps round, for all the integers
  end
  if lo > hi and not IS_LUAJIT then
    fail("bad argument #%d to 'random' (interval is empty)", count)
  end
  return (math_type and roll_integer or roll_real)(math_generator, lo, hi)
end

-- Tells the stand-in of a seed, given what the real `math.randomseed` took and returned.
local function note_seed(argument, ...)
  local number = tonumber(argument or 0)
  local key = ... and concat({ ... }, " ") -- Lua 5.4 returns the seed as it understood it
    or format("%.17g", IS_LUAJIT and number or to_32_bits(number))
  if ... and not argument then seeds_and_step().sequences[key] = nil end -- a fresh seed
  math_generator:seed((argument or ...) and key)
  return ...
end

local real_randomseed = math.randomseed

--- Seeds the real generator and the stand-in. For the stand-in, the first use of a seed changes
-- nothing, and after the same seed again the same calls give the same values.
-- Loading the kit puts this in the place of `math.randomseed`, unless the host forbids that.
function ruletrace.randomseed(...)
  return note_seed((...), real_randomseed(...))
end

if real_randomseed then pcall(rawset, math, "randomseed", ruletrace.randomseed) end

---- Serving ----

--- For a host that has the streams: returns the greeting, and a function from a request's line to
-- its reply. Write each to standard output as it is, and flush. The arguments are those of `serve`.
function ruletrace.engine(name, rules, options)
  options = options or {}
  local announced, by_name = {}, {}
  for i, key in ipairs(keys_of(rules) or {}) do
    announced[i] = { name = key:match("^[^@]*"), edition = key:match("@(.*)") }
    by_name[announced[i].name] = rules[key]
  end
  local greeting = write({
    protocol = 1, name = name, version = options.version, rules = announced, dice = options.dice,
    offset = true, lines = watch and true or nil,
  })
  if watch then watch:count_as_loading(0) end
  return "\30" .. greeting .. "\n", function(line)
    local request, fields = (read(line, 1))
    if by_name[request.rule] then
      play_in_hand = new_play(request)
      fields = play_in_hand:_run(by_name[request.rule], request.given)
      play_in_hand = nil
    else
      fields = '"error":' .. quote('this engine has no rule "' .. request.rule .. '"')
    end
    if watch then watch:forget() end
    if watch and request.lines == true then
      fields = fields .. "," .. watch:write_lines() .. "," .. watch:write_code()
    end
    return '\30{"id":' .. write(request.id) .. "," .. fields .. "}\n"
  end
end

-- An iterator over the lines of requests, and a function that sends a message.
local function open_streams()
  local host, port = (os.getenv("RULETRACE_CONNECT") or ""):match("^(.+):(%d+)$")
  if not host then
    return io.stdin:lines(), function(message)
      io.stdout:write(message)
      io.stdout:flush()
    end
  end
  local has_sockets, socket = pcall(require, "socket")
  if not has_sockets then fail("tcp: needs LuaSocket, which cannot be loaded: %s", socket) end
  local connection = assert(socket.connect(host, tonumber(port)))
  connection:setoption("tcp-nodelay", true)
  assert(connection:send(os.getenv("RULETRACE_TOKEN") .. "\n"))
  return function() return (connection:receive("*l")) end, function(message)
    io.stdout:flush()
    assert(connection:send(message))
  end
end

--- Greets, and answers requests until the input ends. What the game prints is its log.
-- `rules` holds each rule under its name, or under `NAME@EDITION`. `options` may have `version`,
-- and `dice = "own"` for an engine that seeds its own generator from `play.seed`.
function ruletrace.serve(name, rules, options)
  local greeting, answer = ruletrace.engine(name, rules, options)
  local lines, send = open_streams()
  io.output(io.stderr)
  send(greeting)
  for line in lines do
    if line:find("%S") then send(answer(line)) end
  end
end

return ruletrace
