// Starts `cardwright lsp` for the languages that package.json declares.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("cardwright").get("command");
  client = new LanguageClient("cardwright", "Cardwright", { command, args: ["lsp"] }, {
    documentSelector: ["cardwright", "cardwright-rules"].map((language) => ({ scheme: "file", language })),
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.{cards,rules}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
