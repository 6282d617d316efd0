// Every frame arrives finished: the fit's path, the pin's path and the readout.
{
  const play = document.currentScript.closest(".slider");
  const frames = JSON.parse(play.dataset.frames);
  const slider = play.querySelector("input");
  const show = () => {
    const [fit, pin, readout] = frames[slider.value];
    play.querySelector(".slider-fit").setAttribute("d", fit);
    play.querySelector(".slider-pin").setAttribute("d", pin);
    play.querySelector(".slider-readout").textContent = readout;
    slider.setAttribute("aria-valuetext", readout);
  };
  slider.addEventListener("input", show);
  slider.disabled = false;
  show();
}
