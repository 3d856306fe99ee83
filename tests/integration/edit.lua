-- Works on a feature as a user of Neovim would, and writes what it saw to seen.json.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "gave up waiting for " .. what)
end

local function current_line()
  return vim.api.nvim_get_current_line()
end

local function work()
  vim.cmd("edit features/shop.feature")
  local feature = vim.api.nvim_get_current_buf()
  await("the server", function() return vim.lsp.buf.server_ready() end)

  vim.fn.append(4, '    And 😀 "ripe" pears are left')
  await("a diagnostic", function() return #vim.diagnostic.get(feature) > 0 end)
  local found = vim.diagnostic.get(feature)[1]
  seen.marked = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)

  vim.fn.cursor(3, 1)
  vim.lsp.buf.definition()
  await("the handler", function() return vim.bo.filetype == "c" end)
  local handlers = vim.api.nvim_get_current_buf()
  seen.handler = current_line()
  vim.lsp.buf.references()
  await("its steps", function() return #vim.fn.getqflist() > 0 end)
  seen.step = vim.fn.getqflist()[1].text
  vim.cmd("cclose | buffer " .. feature)

  vim.fn.cursor(5, 1)
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  await("the new handler", function() return vim.bo[handlers].modified end)
  vim.lsp.buf.formatting_sync(nil, 60000)
  vim.cmd("wall")
  seen.built = vim.fn.system("make -s acceptance-check")
  await("the diagnostic to go", function() return #vim.diagnostic.get(feature) == 0 end)

  vim.fn.append(5, "    And 😀")
  vim.fn.cursor(6, 99)
  local _, answer = next(vim.lsp.buf_request_sync(feature, "textDocument/completion", vim.lsp.util.make_position_params(), 60000))
  for _, item in ipairs(answer.result) do
    if item.label:find("pears") then
      vim.lsp.util.apply_text_edits({ item.textEdit }, feature, "utf-16")
    end
  end
  seen.completed = vim.fn.getline(6)
end

local _, failure = pcall(work)
seen.failure = failure
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
