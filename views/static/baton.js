// Every page works without scripts. These add to it.
import { openDialogs } from "./dialogs.js";
import { enhanceForms } from "./forms.js";
import { keepLive } from "./live.js";
import { shareZone, startTicking } from "./times.js";

const zoneIsNew = shareZone();
startTicking();
keepLive(zoneIsNew);
openDialogs();
enhanceForms();
