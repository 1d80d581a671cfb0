// Plays a game to its end by what the page marks, and returns how the page says that it ended.
// Hands is "mouse", "keyboard", or "both" for each in turn.
async (hands) => {
  const wait = setTimeout, pause = () => new Promise((resolve) => wait(resolve));
  window.setTimeout = (then, time) => wait(then, time < 1000 ? 0 : time); // the agent need not pause
  const $ = (id) => document.getElementById(id), { dataset } = document.body;
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const place = (cell) => cell.transform.baseVal[0].matrix;

  function type(target) {
    if (target.matches("button")) {
      if (!document.activeElement.closest("#choices")) throw new Error("the focus has not come to the choices");
      return target.click();
    }
    for (let keys = 0; document.activeElement !== target; keys++) {
      if (keys > 30) throw new Error(`the arrows do not reach ${target.ariaLabel}`);
      const [from, to] = [place(document.activeElement), place(target)];
      press(from.f > to.f ? "ArrowUp" : from.f < to.f ? "ArrowDown" : from.e > to.e ? "ArrowLeft" : "ArrowRight");
    }
    press("Enter");
  }

  document.querySelector('#board [tabindex="0"]').focus(); // as Tab does
  for (let picks = 0; ; picks++) {
    while (dataset.waiting === "agent" || dataset.ply !== new URLSearchParams(location.hash.slice(1)).get("at")) await pause();
    if (dataset.waiting === "over") return $("status").textContent;
    if (!$("prompt").textContent || $("problem").textContent) throw new Error(`at ply ${dataset.ply} it says ${$("message").textContent}`);
    const open = document.querySelectorAll("#choices button, #board .open"), target = open[Math.floor(picks * picks / 3) % open.length];
    if (hands === "keyboard" || hands === "both" && picks % 3 === 0) type(target);
    else target.dispatchEvent(new MouseEvent("click"));
  }
}
