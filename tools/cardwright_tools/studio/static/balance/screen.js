import { tabbedScreen } from "../jobs/forms.js";
import { armiesPage } from "./armies.js";
import { editsPage } from "./edits.js";
import { reportPage } from "./report.js";

export const balance = tabbedScreen("balance", "Balance", {
  report: { title: "Report", show: reportPage },
  edits: { title: "Suggested edits", show: editsPage },
  armies: { title: "Strongest armies", show: armiesPage },
});
