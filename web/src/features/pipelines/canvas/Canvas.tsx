import "@xyflow/react/dist/base.css";
import {
  Background,
  type NodeChangeset,
  Panel,
  ReactFlow,
  useNodesInitialized,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { Network, Scan, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, useEffectEvent, useLayoutEffect, useMemo, useState } from "react";
import { IconButton } from "@/components/Button";
import { repeatable } from "@/components/doublePress";
import type { Pipeline } from "@/domain/pipelines/document";
import { useBuilder } from "../context";
import { withPositions } from "../edits";
import { RemoveNodeDialog } from "../RemoveNodeDialog";
import { AddNodeMenu } from "./AddNodeMenu";
import styles from "./Canvas.module.css";
import { type Card, cardTypes } from "./cards";
import { edgeTypes } from "./DetourEdge";
import { cardsOf, edgesOf, editOf, laneWidth, sideEdgesOf } from "./flow";
import { layOut } from "./layout";

/** Leaves room on the right for the edges that run beside the cards, which React Flow does not count. */
function fitOptions(pipeline: Pipeline) {
  const right = Math.max(48, 20 + Math.min(sideEdgesOf(pipeline).lanes, 6) * laneWidth);
  return { padding: { left: "48px", right: `${right}px`, y: "64px" }, maxZoom: 1 } as const;
}

/** Keeps the cards in step with the draft. Their sizes, and a drag until it ends, are React Flow's alone. */
function useCards() {
  const { pipeline, edit, selection, open } = useBuilder();
  const [cards, setCards] = useState<Card[]>([]);
  useLayoutEffect(() => {
    setCards((last) =>
      cardsOf(pipeline, selection.node).map((card) => ({
        ...card,
        measured: last.find(({ id }) => id === card.id)?.measured,
      })),
    );
  }, [pipeline, selection]);

  function onNodesChange(changes: NodeChangeset<Card>) {
    setCards((last) => changes.applyTo(last));
    for (const change of changes.toArray()) {
      if (change.type === "select" && change.selected) {
        open({ node: pipeline.nodes.findIndex(({ id }) => id === change.id) });
      } else if (change.type === "position" && !change.dragging) {
        const moved = changes.applyTo(cards);
        const positions = moved.map(
          ({ id, position: { x, y } }) => [id, { x: Math.round(x), y: Math.round(y) }] as const,
        );
        edit((last) => withPositions(last, new Map(positions)));
      }
    }
  }
  return { nodes: cards, onNodesChange };
}

/** Draws the pipeline as a graph, in which nodes are selected, moved and connected. */
export function Canvas() {
  const { pipeline, edit, readOnly, selection, open } = useBuilder();
  const cards = useCards();
  const edges = useMemo(() => edgesOf(pipeline), [pipeline]);
  const [removing, setRemoving] = useState(false);
  const selected = pipeline.nodes[selection.node ?? -1];

  function onKeyDown({ key, target }: KeyboardEvent) {
    const isOnCard = (target as Element).matches(".react-flow__node.selected");
    const isDeleteKey = key === "Delete" || key === "Backspace";
    const canRemove = !readOnly && pipeline.nodes.length > 1;
    if (isOnCard && isDeleteKey && canRemove) {
      setRemoving(true);
    }
  }

  return (
    <section aria-label="Canvas" className={styles.canvas}>
      <ReactFlow
        {...cards}
        edges={edges}
        nodeTypes={cardTypes}
        edgeTypes={edgeTypes}
        nodesDraggable={!readOnly}
        nodesConnectable={!readOnly}
        edgesFocusable={false}
        defaultEdgeOptions={{ selectable: false }}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        connectionRadius={48}
        minZoom={0.15}
        fitView // or the cards would be seen in a corner, and jump from under the pointer
        fitViewOptions={fitOptions(pipeline)}
        isValidConnection={(connection) => editOf(pipeline, connection) !== undefined}
        onConnect={(connection) => edit((last) => editOf(last, connection)?.(last) ?? last)}
        onNodeClick={(_event, { type }) => type !== "node" && open({})}
        onPaneClick={() => open({})}
        onKeyDown={onKeyDown}
      >
        <Background gap={18} color="var(--border-strong)" />
        <Panel position="top-left">{!readOnly && <AddNodeMenu />}</Panel>
        <ViewControls />
      </ReactFlow>
      {removing && selected && <RemoveNodeDialog node={selected} onClose={() => setRemoving(false)} />}
    </section>
  );
}

function ViewControls() {
  const { pipeline, edit, readOnly } = useBuilder();
  const { fitView, zoomIn, zoomOut } = useReactFlow();
  const isMeasured = useNodesInitialized();
  const size = useViewportStore(({ width, height }) => `${width} ${height}`);
  const isArranged = pipeline.nodes.some(({ position }) => position);
  const frame = useEffectEvent(() => fitView(fitOptions(pipeline)));
  // Cards that a person has arranged are framed anew only when one comes or goes.
  const extent = [
    size,
    isArranged ? pipeline.nodes.length : JSON.stringify([...layOut(pipeline.nodes).values()]),
  ].join();
  useLayoutEffect(() => {
    if (isMeasured && extent) {
      frame();
    }
  }, [isMeasured, extent]);

  return (
    <Panel position="bottom-left" className={styles.controls}>
      <IconButton size="sm" icon={ZoomOut} label="Zoom out" onClick={() => zoomOut()} {...repeatable} />
      <IconButton size="sm" icon={ZoomIn} label="Zoom in" onClick={() => zoomIn()} {...repeatable} />
      <IconButton size="sm" icon={Scan} label="Show all" onClick={() => fitView(fitOptions(pipeline))} />
      {!readOnly && isArranged && (
        <IconButton size="sm" icon={Network} label="Tidy up" onClick={() => edit((last) => withPositions(last))} />
      )}
    </Panel>
  );
}
