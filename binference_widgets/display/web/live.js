
// Joins a Player to a kernel. It watches the controls' own models, so a frame that is already
// here shows without a round trip.

function positionOf(control) {
  const labels = control.get("_options_labels");
  return labels ? labels[control.get("index")] : control.get("value");
}

// jslink would send the kernel a second message for each move of the slider, ahead of its own.
function linkPlay(play, slider) {
  const field = slider.get("_options_labels") ? "index" : "value";
  function follow() {
    const max = slider.get("max") ?? slider.get("_options_labels").length - 1;
    play.set({ min: slider.get("min") ?? 0, max, value: slider.get(field) });
  }
  function lead() {
    if (slider.get(field) === play.get("value")) return;
    slider.set(field, play.get("value"));
    slider.save_changes();
  }
  // The stock button stops at once when it has two views, as the first view's step confuses the
  // second. Stepping after both have heard avoids that.
  play.animate = () => queueMicrotask(() => Object.getPrototypeOf(play).animate.call(play));
  follow();
  slider.on("change", follow);
  play.on("change:value", lead);
  return () => {
    slider.off("change", follow);
    play.off("change:value", lead);
  };
}

async function render({ model, el }) {
  const player = new Player(el, model.get("title"), model.get("slow"));
  const controls = await Promise.all(
    model.get("control_ids").map((id) => model.widget_manager.get_model(id)),
  );
  const unlink = linkPlay(await model.widget_manager.get_model(model.get("play_id")), controls[0]);
  let frames, edition, latest, backdrops, backdropBytes;
  const [seed, , presentation] = controls.slice(-3); // Every explorer ends with these.
  let asked = false;

  function refresh() {
    el.closest(".bw-explorer")?.classList.toggle("bw-presentation", presentation.get("value"));
    const wanted = frames?.at(controls.map(positionOf));
    // In a drag that outruns the kernel, its latest answer is better than a frozen picture.
    player.show(wanted ?? latest);
    if (wanted) latest = undefined;
    player.markStale(!wanted || model.get("busy"));
    player.problem.textContent = model.get("problem");
    el.dataset.frames = frames?.size ?? 0;
  }

  // Unpacking is asynchronous, and packets must take effect in the order they came.
  let queue = Promise.resolve();
  const inTurn = (task) => (queue = queue.then(task).then(refresh).catch(console.error));

  function receiveState() {
    const [frame, backdrop, itsEdition] = ["frame", "backdrop", "edition"].map((n) => model.get(n));
    inTurn(async () => {
      if (backdrop !== backdropBytes && backdrop.byteLength) {
        backdrops = (await unpack(backdrop)).backdrops;
        backdropBytes = backdrop;
      }
      const packet = await unpack(frame);
      if (itsEdition !== edition) [frames, edition] = [new Frames(), itsEdition];
      latest = frames.add(packet, backdrops ?? {});
    });
  }

  function receiveAhead(message, [bytes]) {
    inTurn(async () => {
      if (message.edition === edition) frames.add(await unpack(bytes));
    });
  }

  function ours(event, selector) {
    const found = event.target.closest?.(selector);
    return found?.closest(".bw-explorer")?.contains(el) ? found : undefined;
  }

  // A hand reaches a slider a moment before it moves it, which is time enough to start on its frames.
  let held;
  function reached(event) {
    const slider = ours(event, ".bw-control.widget-slider");
    // With a button down, the pointer is only straying from a drag of something else.
    if (slider === held || (event.type === "pointerover" && event.buttons)) return;
    held = slider;
    if (slider) model.send({ held: slider.className.match(/bw-control-(\S+)/)[1] });
  }

  // "New sample" moves the seed here, where the next frame may be waiting already.
  function clicked(event) {
    if (!ours(event, ".bw-new-sample")) return;
    event.stopPropagation();
    seed.set("value", (seed.get("value") + 1) % 2 ** 32);
    seed.save_changes();
  }

  // Frames are made only for an explorer that somebody has scrolled to.
  const sighting = new IntersectionObserver((entries) => {
    refresh();
    if (asked || !entries.some((entry) => entry.isIntersecting)) return;
    asked = true;
    model.send({ appeared: true });
  });

  model.on("change:frame", receiveState);
  model.on("change:edition", receiveState);
  model.on("change:busy", () => inTurn(() => {}));
  model.on("change:problem", () => inTurn(() => {}));
  model.on("msg:custom", receiveAhead);
  for (const control of controls) control.on("change", refresh);
  const listening = new AbortController();
  const listeners = { click: clicked, pointerover: reached, pointerdown: reached, focusin: reached };
  for (const [type, listener] of Object.entries(listeners)) {
    document.addEventListener(type, listener, { capture: true, signal: listening.signal });
  }
  receiveState();
  queue.then(() => sighting.observe(el));

  return () => {
    for (const control of controls) control.off("change", refresh);
    listening.abort();
    sighting.disconnect();
    unlink();
    player.markStale(false);
  };
}

export default { render };
