-- Quarto is started while foldbook is still drawing, and is held here until the figures are written.
-- Lua cannot sleep, so Python does.

local WAIT = "import os, time\nwhile os.path.exists('drawing'): time.sleep(0.02)"

function Pandoc() pandoc.pipe(os.getenv("QUARTO_PYTHON"), { "-I", "-S", "-c", WAIT }, "") end
