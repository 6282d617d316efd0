-- Blocks that look alike in HTML, PDF and Word:
--   ::: {.exercise lines=3}   a question, kept on one page with that many lines to answer on
--   ::: worksheet             a table with boxes to fill in
--   ::: name                  a label, and a line to write on

local included = false

-- In a page, answers.html makes the box grow and keeps what is typed.
local function answer_box(lines, label)
  if not included then quarto.doc.include_file("after-body", "answers.html") end
  included = true
  local box = '<div class="answer"><textarea rows="%d" aria-label="%s"></textarea></div>'
  return pandoc.RawBlock("html", box:format(lines, label))
end

-- The slides ignore keys while a box has the focus, so those that turn the page give it up.
local SLIDE_BOX = pandoc.RawBlock(
  "html",
  '<input aria-label="Your answer" onkeydown="if (/^(Arrow|Page|Escape)/.test(event.key)) this.blur()">'
)

local function typst(call, content)
  return { pandoc.RawBlock("typst", "#" .. call .. "["), pandoc.Div(content), pandoc.RawBlock("typst", "]") }
end

local function word_lines(count)
  local line = '<w:p><w:pPr><w:pStyle w:val="AnswerLine"/>%s</w:pPr></w:p>'
  -- Without this gap, LibreOffice parts the lines from their question when a figure follows.
  local gap = '<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="40" w:lineRule="exact"/></w:pPr></w:p>'
  local last = count > 0 and line:format("") .. gap or ""
  return pandoc.RawBlock("openxml", line:format("<w:keepNext/>"):rep(count - 1) .. last)
end

-- Word holds a table on one page only if each paragraph in it is kept with the next.
local function kept(block)
  if block.t == "Para" then return pandoc.Div(block, { ["custom-style"] = "Exercise" }) end
  return pandoc.Div(block):walk({
    Table = function(table)
      return table:walk({
        Plain = function(cell) return pandoc.Div(pandoc.Para(cell.content), { ["custom-style"] = "ExerciseCell" }) end,
      })
    end,
  })
end

local function exercise(div)
  local lines = tonumber(div.attributes.lines) or 0
  if FORMAT == "typst" then return typst("exercise(" .. lines .. ")", div.content) end
  if FORMAT == "docx" then
    div.content = div.content:map(kept)
    div.content:insert(word_lines(lines))
  elseif lines > 0 then
    div.content:insert(answer_box(lines, "Your answer"))
  end
  return div
end

local function worksheet(div)
  if FORMAT == "typst" then return typst("worksheet", div.content) end
  return div:walk({
    Table = function(table)
      if FORMAT == "docx" then
        table.attributes["custom-style"] = "Worksheet"
        return table
      end
      for _, row in ipairs(table.bodies[1].body) do
        for _, cell in ipairs(row.cells) do
          if pandoc.utils.stringify(cell.contents):gsub("\u{A0}", "") == "" then
            cell.contents = { FORMAT == "revealjs" and SLIDE_BOX or answer_box(1, "Your answer") }
          end
        end
      end
      return table
    end,
  })
end

local function name(div)
  if FORMAT ~= "html" then return pandoc.Para(pandoc.utils.stringify(div) .. " " .. ("_"):rep(40)) end
  div.content:insert(answer_box(1, "Name"))
  return div
end

function Div(div)
  if div.classes:includes("name") then return name(div) end
  if div.classes:includes("exercise") then return exercise(div) end
  if div.classes:includes("worksheet") then return worksheet(div) end
end

-- Word needs pixels, which foldbook writes beside each of its drawings.
function Image(image)
  local pixels = image.src:gsub("%.svg$", ".png")
  local file = FORMAT == "docx" and io.open(pixels)
  if file then
    file:close()
    image.src = pixels
    image.attributes.width = "6in" -- Quarto puts a figure in a table cell, which has margins
    return image
  end
end
