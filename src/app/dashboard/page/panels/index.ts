import {
  BookOpen,
  ChartColumn,
  FileText,
  Handshake,
  ListChecks,
  ListOrdered,
  MessageCircleQuestionMark,
  MessagesSquare,
  NotebookText,
  ShieldCheck,
  Waypoints,
} from "lucide-preact";
import { Ask } from "./ask/ask.tsx";
import { Collab } from "./collab/collab.tsx";
import { Conversations } from "./conversations/conversations.tsx";
import { Graph } from "./graph/graph.tsx";
import { Help } from "./help/help.tsx";
import { Memory } from "./memory/memory.tsx";
import { Pages } from "./pages/pages.tsx";
import { Proof } from "./proof/proof.tsx";
import { QueryPanel } from "./query/query.tsx";
import { Review } from "./review/review.tsx";
import { Usage } from "./usage/usage.tsx";

/** The panels in the sidebar's order, which also decides their number keys. */
export const PANELS = [
  { name: "memory", title: "Memory", icon: NotebookText, View: Memory },
  { name: "review", title: "Review", icon: ListChecks, View: Review },
  { name: "conversations", title: "Conversations", icon: MessagesSquare, View: Conversations },
  { name: "query", title: "Query", icon: ListOrdered, View: QueryPanel },
  { name: "graph", title: "Graph", icon: Waypoints, View: Graph },
  { name: "usage", title: "Usage", icon: ChartColumn, View: Usage },
  { name: "collab", title: "Collaborations", icon: Handshake, View: Collab },
  { name: "ask", title: "Ask", icon: MessageCircleQuestionMark, View: Ask },
  { name: "pages", title: "Pages", icon: FileText, View: Pages },
  { name: "proof", title: "Proof", icon: ShieldCheck, View: Proof },
  { name: "help", title: "Help", icon: BookOpen, View: Help },
] as const;
