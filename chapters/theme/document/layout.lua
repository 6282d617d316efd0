-- A report's layout, in HTML, PDF and Word:
--   ::: cards      figures two abreast, each in a ::: card; on a phone, one above another
--   ::: picture    one figure, narrower than the text
--   ::: stacked    a table that a phone shows as a list
--   ::: lead-in    a paragraph that is printed on the same page as what follows
--   ::: new-sheet  the start of a printed page

local function typst(code) return pandoc.RawBlock("typst", code) end

local function sized(div, width)
  if FORMAT ~= "docx" then return div end
  return div:walk({ Image = function(image) image.attributes.width = width; return image end })
end

local function cards(div)
  if FORMAT ~= "typst" then return sized(div, "3.8in") end
  local blocks = pandoc.List({ typst("#cards(") })
  for _, card in ipairs(div.content) do blocks:extend({ typst("["), card, typst("],") }) end
  return blocks .. { typst(")") }
end

local function picture(div)
  if FORMAT ~= "typst" then return sized(div, "5in") end
  return { typst("#align(center, block(width: 5in, above: 1.3em, below: 1.3em)["), div, typst("])") }
end

local function stacked(div)
  if FORMAT ~= "html" then return div.content end
  return div:walk({
    Table = function(table)
      for _, row in ipairs(table.bodies[1].body) do
        for at, cell in ipairs(row.cells) do
          cell.attributes["data-label"] = pandoc.utils.stringify(table.head.rows[1].cells[at].contents)
        end
      end
      return table
    end,
  })
end

local function lead_in(div)
  if FORMAT == "typst" then return { typst("#block(sticky: true, width: 100%)["), div, typst("]") } end
end

local function new_sheet()
  if FORMAT == "typst" then return typst("#pagebreak(weak: true)") end
  if FORMAT == "docx" then return pandoc.RawBlock("openxml", '<w:p><w:r><w:br w:type="page"/></w:r></w:p>') end
end

local layouts = {
  cards = cards,
  picture = picture,
  stacked = stacked,
  ["lead-in"] = lead_in,
  ["new-sheet"] = new_sheet,
}

function Div(div)
  local layout = layouts[div.classes[1]]
  return layout and layout(div)
end
