import { useEffect, useRef } from "preact/hooks";
import Plot from "uplot";
import type { Charts, GoalView, Series } from "../model.ts";
import { useAnswer } from "./data.ts";
import { Card, count } from "./parts.tsx";

const HEIGHT = 150;
const MOST_POINTS = 40;
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }).format;
const money = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 4 }).format;

interface Props {
  series: Series;
  colour: "good" | "accent";
  onPick(turn: number): void;
}

export function ChartCards({ goal, onPick }: { goal: GoalView; onPick: Props["onPick"] }) {
  const { passing, spend } = useAnswer<Charts>(`goals/${goal.id}/charts`, goal.stamps.turns).value ?? {};
  if (goal.lastTurn === 0) return null;
  return (
    <div class="charts">
      {passing && <Chart key={passing.title} series={passing} colour="good" onPick={onPick} />}
      {spend && <Chart key={spend.title} series={spend} colour="accent" onPick={onPick} />}
    </div>
  );
}

function Chart(props: Props) {
  const { series } = props;
  const box = useRef<HTMLDivElement>(null);
  const readout = useRef<HTMLSpanElement>(null);
  const plot = useRef<Plot>(null);

  useEffect(() => {
    if (!box.current || !readout.current) return;
    const element = box.current;
    const chart = new Plot(optionsFor(props, element, readout.current), dataOf(series), element);
    const resize = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT }));
    const stop = new AbortController();
    const pick = () => typeof chart.cursor.idx === "number" && props.onPick(chart.cursor.idx);
    resize.observe(element);
    chart.over.addEventListener("click", pick);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw(), stop);
    plot.current = chart;
    return () => {
      stop.abort();
      resize.disconnect();
      chart.destroy();
    };
  }, []);
  useEffect(() => plot.current?.setData(dataOf(series)), [series]);

  const aside = (
    <span class="reading">
      <span ref={readout} />
      <span>{series.summary}</span>
    </span>
  );
  return (
    <Card title={`${series.title} by turn`} aside={aside}>
      <div ref={box} class="plot" role="img" aria-label={`${series.title}: ${series.summary}`} />
    </Card>
  );
}

function dataOf({ values, against }: Series): Plot.AlignedData {
  return [values.map((_, turn) => turn), against ?? values.map(() => null), values];
}

function optionsFor({ series: { unit }, colour }: Props, box: HTMLElement, readout: HTMLElement): Plot.Options {
  // Read at each drawing, so that the chart follows the theme.
  const themed = (name: string) => () => getComputedStyle(box).getPropertyValue(`--${name}`);
  const axis = { stroke: themed("quiet"), font: `11px ${getComputedStyle(box).fontFamily}`, ticks: { show: false } };
  const isMoney = unit === "dollars";
  function read({ cursor: { idx: turn }, data }: Plot) {
    const value = typeof turn === "number" ? data[2]?.[turn] : null;
    readout.textContent = typeof value === "number" ? `turn ${turn}: ${(isMoney ? money : count)(value)}` : "";
  }
  return {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, setScale: false }, points: { show: false } },
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, max > 0 ? max * 1.05 : 1] } },
    axes: [
      { ...axis, size: 24, incrs: WHOLE_STEPS, grid: { show: false } },
      {
        ...axis,
        size: 52,
        space: 28,
        grid: { stroke: themed("line"), width: 1 },
        ...(!isMoney && { incrs: WHOLE_STEPS }),
        values: (_, splits) => splits.map((value) => (isMoney ? money : compact)(value)),
      },
    ],
    series: [
      {},
      { stroke: themed("quiet"), width: 1, spanGaps: true, dash: [4, 4], points: { show: false } },
      {
        stroke: themed(colour),
        fill: themed(`${colour}-wash`),
        width: 2,
        spanGaps: true,
        points: { show: ({ data }) => data[0].length <= MOST_POINTS, size: 6, fill: themed(colour) },
      },
    ],
    hooks: { setCursor: [read] },
  };
}
