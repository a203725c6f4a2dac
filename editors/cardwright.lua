-- Cardwright for Neovim 0.10 or later. Copy this file into ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { cards = "cardwright", rules = "cardwright", scenarios = "cardwright" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "cardwright",
  callback = function()
    vim.bo.commentstring = "# %s"
    vim.bo.expandtab, vim.bo.shiftwidth = true, 2
    vim.lsp.start({
      name = "cardwright",
      cmd = { vim.g.cardwright_command or "cardwright", "lsp" },
      root_dir = vim.fn.getcwd(),
    })
  end,
})
