-- What differs between the website and the PDF, although a chapter runs once for both.
local printed = quarto.doc.is_format("typst")

-- Code that the website folds away is left out of the PDF.
local function CodeBlock(code)
  if printed and code.attributes["code-fold"] then return {} end
end

local function Span(span)
  if span.classes:includes("lab") and not printed then
    local file = pandoc.utils.stringify(span)
    return pandoc.Link(span.content, "/" .. file, "", { download = pandoc.path.filename(file) })
  end
  -- Typst can give the page only of something that is there, and a term's mark may be empty.
  if printed and span.identifier:match("^term%-") then
    return { pandoc.RawInline("typst", "#metadata(none)<" .. span.identifier .. ">"), table.unpack(span.content) }
  end
end

local function Div(div)
  if printed and div.classes:includes("cell-output-stdout") then
    return div:walk({ CodeBlock = function(output)
      return pandoc.RawBlock("typst", "#printed(" .. pandoc.json.encode(output.text) .. ")")
    end })
  end
  if div.classes:includes("objectives") then
    return quarto.Callout({
      type = "tip", icon = false, title = "After this chapter you will be able to", content = div.content,
    })
  end
end

-- A chapter whose title has the class `web-only` is left out of the PDF.
local function Pandoc(book)
  local skipping = false
  book.blocks = book.blocks:filter(function(block)
    if block.t == "Header" and block.level == 1 then
      skipping = printed and block.classes:includes("web-only")
    end
    return not skipping or block.t == "RawBlock"
  end)
  return book
end

return { { CodeBlock = CodeBlock, Span = Span, Div = Div, Pandoc = Pandoc } }
