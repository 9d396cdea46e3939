// Asks quietly whether the wait is over, as reloading would interrupt a screen reader.

import { reloadUnlessLeaving } from "./reload.js";

setInterval(async () => {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok && !(await response.text()).includes('data-page="waiting"'))
    reloadUnlessLeaving();
}, 2000);
