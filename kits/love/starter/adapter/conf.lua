-- Starts LÖVE with no window and no devices. The kit stands in for these modules.
function love.conf(t)
  t.window = nil
  for name in ("audio graphics joystick keyboard mouse timer touch video window"):gmatch("%S+") do
    t.modules[name] = false
  end
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback("", 2), "\n", tostring(message), "\n") -- the log's end is shown
  os.exit(1)
end
