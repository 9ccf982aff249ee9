-- Run by editors/test, with a copy of the project as its argument. The set-up is the one that docs/editors.md shows.
local guide = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(loadstring(guide:match("```lua\n(.-)```")))()
vim.cmd("filetype on")
vim.fn.chdir(arg[1])

---@param what string
---@param holds fun(): boolean
local function expect(what, holds)
  assert(vim.wait(30000, holds, 20), what .. ": " .. vim.inspect(vim.diagnostic.get()))
  print("ok: " .. what .. "\n")
end

---@return string The files that have errors.
local function failing()
  local names = {}
  for _, problem in ipairs(vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })) do
    names[vim.fs.basename(vim.api.nvim_buf_get_name(problem.bufnr))] = true
  end
  return table.concat(vim.tbl_keys(names), " ")
end

---@param path string
---@return string
local function text(path)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufadd(path), 0, -1, false), "\n")
end

vim.cmd.edit("parts/server.yaml")
expect("the server attaches", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

vim.api.nvim_buf_set_lines(0, 3, 3, false, { "  zone: {type: string}" })
expect("a new parameter is a problem in the parent", function() return failing() == "shop.yaml" end)
vim.api.nvim_buf_set_lines(0, 3, 4, false, {})
expect("the problem goes with it", function() return failing() == "" end)

vim.fn.search("machine_size")
local hover = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 30000)
expect("a hover has the deployment's value", function() return vim.inspect(hover):find("m1.large", 1, true) ~= nil end)

vim.lsp.buf.rename("shape")
expect("a rename reaches the parent", function() return text("shop.yaml"):find("shape: {if", 1, true) ~= nil end)
expect("and leaves the old name nowhere", function()
  return not (text("shop.yaml") .. text("parts/server.yaml")):find("machine_size")
end)
vim.cmd("silent wall")

vim.fn.writefile({ "resource_registry: {Shop::Server: ../parts/server.yaml}", "parameters: {stag: a}" }, "environments/production.yaml")
expect("a change on disk is noticed", function() return failing() == "production.yaml" end)
