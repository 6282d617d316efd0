// Every frame arrives finished: the fit's path, the pin's path and the readout.
{
  const play = document.currentScript.closest(".play");
  const frames = JSON.parse(play.dataset.frames);
  const slider = play.querySelector("input");
  const show = () => {
    const [fit, pin, readout] = frames[slider.value];
    play.querySelector(".play-fit").setAttribute("d", fit);
    play.querySelector(".play-pin").setAttribute("d", pin);
    play.querySelector(".play-readout").textContent = readout;
    slider.setAttribute("aria-valuetext", readout);
  };
  slider.addEventListener("input", show);
  slider.disabled = false;
  show();
}
