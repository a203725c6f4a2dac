import { tabbedScreen } from "../jobs/forms.js";
import { matchupPage } from "./matchup.js";
import { sweepPage } from "./sweep.js";

export const effect = tabbedScreen("effect", "Effect", {
  matchup: { title: "Matchup", show: matchupPage },
  sweep: { title: "Sweep a number", show: sweepPage },
});
