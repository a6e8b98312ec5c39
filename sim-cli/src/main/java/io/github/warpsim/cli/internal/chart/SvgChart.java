package io.github.warpsim.cli.internal.chart;

import io.github.warpsim.cli.internal.chart.Chart.Style;
import io.github.warpsim.core.WarpsimException;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.Stroke;
import java.awt.font.FontRenderContext;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.plot.IntervalMarker;
import org.jfree.chart.plot.Marker;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.Layer;
import org.jfree.chart.ui.RectangleAnchor;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;
import org.w3c.dom.Element;

/** Draws a chart as SVG. JFreeChart lays it out, in fractions of each {@link Axis}. */
public final class SvgChart {
  private static final Dimension SIZE = new Dimension(840, 480);
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  private static final Color INK = new Color(0x333333);
  private static final Color GRID = new Color(0xe2e2e2);
  private static final Color SHADE = new Color(0x22e69f00, true);
  private static final Color CLEAR = new Color(0, true);
  private static final Stroke DASHED =
      new BasicStroke(1.5f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {6, 4}, 0);

  /** Okabe and Ito's colours, which stay distinct to colour-blind readers. */
  private static final int[] PALETTE = {
    0x0072b2, 0xd55e00, 0x009e73, 0x000000, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x888888
  };

  private SvgChart() {}

  /** Returns an {@code svg} element, which can be a file of its own or part of a page. */
  public static String render(Chart chart) {
    requireFonts();
    JFreeChart picture =
        new JFreeChart(chart.title(), TEXT.deriveFont(16f), plot(chart), chart.series().size() > 1);
    picture.setBackgroundPaint(Color.WHITE);
    picture.setPadding(new RectangleInsets(8, 4, 4, 24));
    if (picture.getLegend() != null) {
      picture.getLegend().setItemFont(TEXT);
      picture.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 14));
    }
    try {
      return toSvg(picture);
    } catch (IOException | ParserConfigurationException e) {
      throw new IllegalStateException("cannot make SVG in memory", e);
    }
  }

  /** Text is measured with the system's fonts, which a bare container may lack. */
  private static void requireFonts() {
    System.setProperty("java.awt.headless", "true");
    try {
      TEXT.getStringBounds("0", new FontRenderContext(null, true, true));
    } catch (RuntimeException | LinkageError | InternalError e) {
      throw new WarpsimException(
          "cannot draw SVG, because Java finds no fonts; install fontconfig and a font package");
    }
  }

  private static XYPlot plot(Chart chart) {
    XYPlot plot = new XYPlot(data(chart), axis(chart.x()), axis(chart.y()), renderer(chart));
    plot.setOutlineVisible(false);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.setDomainGridlineStroke(new BasicStroke(1));
    plot.setRangeGridlineStroke(new BasicStroke(1));
    for (Chart.Band band : chart.bands()) {
      double from = Math.max(0, chart.x().fraction(band.from()));
      Marker marker = new IntervalMarker(from, chart.x().fraction(band.to()));
      marker.setPaint(band.shaded() ? SHADE : CLEAR);
      marker.setAlpha(1);
      marker.setOutlinePaint(null);
      label(marker, band.label(), RectangleAnchor.TOP, TextAnchor.TOP_CENTER);
      plot.addDomainMarker(marker, Layer.BACKGROUND);
    }
    for (Chart.Mark mark : chart.marks()) {
      Marker marker = new ValueMarker(chart.x().fraction(mark.x()), INK, DASHED);
      label(marker, mark.label(), RectangleAnchor.BOTTOM_LEFT, TextAnchor.BOTTOM_RIGHT);
      plot.addDomainMarker(marker);
    }
    return plot;
  }

  private static XYSeriesCollection data(Chart chart) {
    XYSeriesCollection data = new XYSeriesCollection();
    for (Chart.Series series : chart.series()) {
      XYSeries points = new XYSeries(data.getSeriesCount(), /* autoSort= */ false);
      for (Chart.Point point : chart.drawable(series)) {
        points.add(chart.x().fraction(point.x()), chart.y().fraction(point.y()));
      }
      data.addSeries(points);
    }
    return data;
  }

  private static XYLineAndShapeRenderer renderer(Chart chart) {
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
    renderer.setDrawSeriesLineAsPath(true);
    renderer.setLegendItemLabelGenerator((data, index) -> chart.series().get(index).label());
    for (int i = 0; i < chart.series().size(); i++) {
      Style style = chart.series().get(i).style();
      renderer.setSeriesPaint(i, new Color(PALETTE[i % PALETTE.length]));
      renderer.setSeriesStroke(i, style == Style.DASHED_LINE ? DASHED : new BasicStroke(2));
      renderer.setSeriesLinesVisible(i, style != Style.POINTS);
      renderer.setSeriesShapesVisible(i, style == Style.POINTS || style == Style.LINE_AND_POINTS);
    }
    return renderer;
  }

  private static NumberAxis axis(Axis axis) {
    NumberAxis drawn =
        new NumberAxis(axis.label()) {
          private static final long serialVersionUID = 1L;

          @Override
          public List<NumberTick> refreshTicks(
              Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
            TextAnchor anchor =
                RectangleEdge.isTopOrBottom(edge) ? TextAnchor.TOP_CENTER : TextAnchor.CENTER_RIGHT;
            return axis.ticks().stream()
                .map(t -> new NumberTick(axis.fraction(t.value()), t.label(), anchor, anchor, 0))
                .toList();
          }
        };
    drawn.setRange(0, 1);
    drawn.setLabelFont(TEXT);
    drawn.setTickLabelFont(TEXT);
    return drawn;
  }

  private static void label(Marker marker, String text, RectangleAnchor at, TextAnchor anchor) {
    marker.setLabel(text);
    marker.setLabelFont(TEXT);
    marker.setLabelPaint(INK);
    marker.setLabelBackgroundColor(CLEAR);
    marker.setLabelOffset(new RectangleInsets(6, 12, 6, 12));
    marker.setLabelAnchor(at);
    marker.setLabelTextAnchor(anchor);
  }

  private static String toSvg(JFreeChart picture) throws IOException, ParserConfigurationException {
    SVGGeneratorContext context =
        SVGGeneratorContext.createDefault(
            DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    context.setComment(null);
    context.setPrecision(2);
    SVGGraphics2D graphics = new SVGGraphics2D(context, /* textAsShapes= */ false);
    graphics.setSVGCanvasSize(SIZE);
    picture.draw(graphics, new Rectangle(SIZE));
    Element root = graphics.getRoot();
    root.setAttributeNS(null, "viewBox", "0 0 " + SIZE.width + " " + SIZE.height);
    StringWriter text = new StringWriter();
    graphics.stream(root, text, /* useCss= */ false, /* escaped= */ true);
    // Batik's prologue names a DTD, which XML parsers would try to download.
    return text.getBuffer().substring(text.getBuffer().indexOf("<svg"));
  }
}
