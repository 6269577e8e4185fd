// Each module attaches itself to its part of the page.

import "./inspector/entity.js";
import "./inspector/search.js";
import "./inspector/timing.js";
import "./room/controls.js";
import "./room/files.js";
import "./room/new-game.js";
import "./room/seats.js";
import "./room/tabs.js";
import "./room/timeline.js";
import "./stage/gestures.js";
import "./stage/panel.js";
import "./stage/sounds.js";
import "./stage/stage.js";
