// Pan and zoom. The picture lies in an ordinary scrolling box, so the wheel and the arrow keys work as anywhere.

const LEAST_ZOOM = 0.05;
const MOST_ZOOM = 3;
/** A picture that would have to be smaller to fit opens at this size, and scrolls. */
const READABLE_ZOOM = 0.75;
const DRAG_PIXELS = 4;

export class Viewport {
  /** Whether the pointer has moved since it was last pressed. */
  wasDragged = false;
  private svg: SVGSVGElement | undefined;
  private zoom = 1;
  private isList = false;
  private isZoomedByUser = false;
  private selected: string | null | undefined;

  constructor(private readonly box: HTMLElement) {
    let grip = { x: 0, y: 0, left: 0, top: 0 };
    box.addEventListener("mousedown", ({ clientX, clientY }) => {
      grip = { x: clientX, y: clientY, left: box.scrollLeft, top: box.scrollTop };
      this.wasDragged = false;
    });
    box.addEventListener("mousemove", ({ buttons, clientX, clientY }) => {
      if (buttons !== 1) return;
      this.wasDragged ||= Math.hypot(clientX - grip.x, clientY - grip.y) > DRAG_PIXELS;
      if (this.wasDragged) box.scrollTo(grip.left + grip.x - clientX, grip.top + grip.y - clientY);
    });
    const onWheel = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event.clientX, event.clientY);
    };
    box.addEventListener("wheel", onWheel, { passive: false });
  }

  /** An edit keeps the place and the zoom; a new subject starts afresh. */
  show(svg: SVGSVGElement, { isList, isNew }: { isList: boolean; isNew: boolean }): void {
    const { scrollLeft, scrollTop } = this.box;
    this.svg = svg;
    this.isList = isList;
    if (isNew) this.isZoomedByUser = false;
    this.box.replaceChildren(svg);
    this.box.classList.toggle("list", isList);
    this.setZoom(this.zoom);
    this.refit();
    this.box.scrollTo(isNew ? 0 : scrollLeft, isNew ? 0 : scrollTop);
    const selected = svg.querySelector(".p-node.p-selected");
    const name = selected?.getAttribute("data-node");
    if (isNew || name !== this.selected) selected?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.selected = name;
  }

  refit(): void {
    if (!this.isZoomedByUser) this.setZoom(Math.max(this.fittingZoom(), READABLE_ZOOM));
  }

  fit(): void {
    this.setZoom(this.fittingZoom());
    this.isZoomedByUser = this.zoom < READABLE_ZOOM;
  }

  /** What is under the point stays there. */
  zoomBy(factor: number, x = innerWidth / 2, y = innerHeight / 2): void {
    if (!this.svg) return;
    this.isZoomedByUser = true;
    const before = this.svg.getBoundingClientRect();
    this.setZoom(this.zoom * factor);
    const after = this.svg.getBoundingClientRect();
    const growth = after.width / before.width;
    this.box.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  }

  private fittingZoom(): number {
    if (!this.svg) return 1;
    const { width, height } = this.svg.viewBox.baseVal;
    return Math.min(1, this.box.clientWidth / width, this.isList ? 1 : this.box.clientHeight / height);
  }

  private setZoom(zoom: number): void {
    if (!this.svg) return;
    this.zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, zoom));
    const { width, height } = this.svg.viewBox.baseVal;
    this.svg.setAttribute("width", String(Math.floor(width * this.zoom)));
    this.svg.setAttribute("height", String(Math.floor(height * this.zoom)));
  }
}
