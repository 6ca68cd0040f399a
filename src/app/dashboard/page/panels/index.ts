import {
  BookOpen,
  ChartColumn,
  FileText,
  Handshake,
  House,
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
import { Overview } from "./overview/overview.tsx";
import { Pages } from "./pages/pages.tsx";
import { Proof } from "./proof/proof.tsx";
import { QueryPanel } from "./query/query.tsx";
import { Review } from "./review/review.tsx";
import { Usage } from "./usage/usage.tsx";

/** The panels in the sidebar's order. The first is where the dashboard opens. */
export const PANELS = [
  { name: "overview", title: "Overview", key: "h", icon: House, View: Overview },
  { name: "memory", title: "Memory", key: "1", icon: NotebookText, View: Memory },
  { name: "review", title: "Review", key: "2", icon: ListChecks, View: Review },
  { name: "conversations", title: "Conversations", key: "3", icon: MessagesSquare, View: Conversations },
  { name: "query", title: "Query", key: "4", icon: ListOrdered, View: QueryPanel },
  { name: "graph", title: "Graph", key: "5", icon: Waypoints, View: Graph },
  { name: "usage", title: "Usage", key: "6", icon: ChartColumn, View: Usage },
  { name: "collab", title: "Collaborations", key: "7", icon: Handshake, View: Collab },
  { name: "ask", title: "Ask", key: "8", icon: MessageCircleQuestionMark, View: Ask },
  { name: "pages", title: "Pages", key: "9", icon: FileText, View: Pages },
  { name: "proof", title: "Proof", key: "0", icon: ShieldCheck, View: Proof },
  { name: "help", title: "Help", key: undefined, icon: BookOpen, View: Help },
] as const;
