// The workbench's script. It computes nothing: anura draws every view, and makes every edit.

import "./forms.js";
import "./uploads.js";
import { show, watch } from "./view.js";

document.body.setAttribute("aria-busy", "true");
await show();
await watch();
